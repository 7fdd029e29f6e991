// A box for an occlusion query, as a strip of 14 vertices that faces outwards.
#version 460

#include "lib/view.glsl"

layout(push_constant) uniform Box {
    vec3 low;
    uint always_passes; // Then it is a few pixels on the near plane.
    vec3 high;
    float pixel; // In clip space.
};

void main() {
    // One bit for each vertex of the strip, along each axis.
    bvec3 corner = notEqual(uvec3(0x287a, 0x02af, 0x31e3) >> gl_VertexIndex & 1, uvec3(0));
    gl_Position = always_passes != 0 ? vec4(mix(vec2(-2.0 * pixel), vec2(2.0 * pixel), corner.xy), 1.0, 1.0)
                                     : view.clip_from_world * vec4(mix(low, high, corner), 1.0);
}
