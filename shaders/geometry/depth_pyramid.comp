// One level of a depth pyramid: each texel has the farthest depth under it (Greene and others, 1993).
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

// Texels of the source along a side of one of the result. It is even.
layout(constant_id = 0) const uint REDUCTION = 2;

layout(set = 0, binding = 0) uniform sampler2D finer;
layout(set = 0, binding = 1, r32f) writeonly uniform image2D coarser;

// Of the source's texels that hold something. No box reaches the others.
layout(push_constant) uniform Used {
    uvec2 used;
};

void main() {
    uvec2 corner = REDUCTION * gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(corner, used))) {
        return;
    }
    float farthest = 1.0;
    for (uint y = 0; y < REDUCTION; y += 2) {
        for (uint x = 0; x < REDUCTION; x += 2) {
            vec2 between = vec2(min(corner + uvec2(x, y) + 1, used - 1));
            vec4 four = textureGather(finer, between / vec2(textureSize(finer, 0)));
            farthest = min(farthest, min(min(four.x, four.y), min(four.z, four.w)));
        }
    }
    imageStore(coarser, ivec2(gl_GlobalInvocationID.xy), vec4(farthest));
}
