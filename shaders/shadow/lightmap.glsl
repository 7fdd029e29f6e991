// Where a receiver's second UV set lies in the lightmap.
layout(push_constant) uniform Receiver {
    vec4 cell;  // The scale, then the offset.
    vec3 keys;  // Two layers, and how far the light is from the first to the second.
};
