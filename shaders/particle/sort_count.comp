// Sorting, step 2: each block's histogram of one digit.
#version 460

#include "particle/sort.glsl"

layout(local_size_x = DIGITS) in;

layout(set = 0, binding = 0) readonly buffer Keys {
    uvec4 keys[];
};

layout(set = 0, binding = 1) writeonly buffer Counts {
    uint counts[];
};

layout(push_constant) uniform Digit {
    uint shift;
};

shared uint histogram[DIGITS];

void main() {
    uint thread = gl_LocalInvocationID.x;
    histogram[thread] = 0;
    barrier();
    for (uint four = 0; four < BLOCK / 4; four += DIGITS) {
        uvec4 digits = digits_of(keys[gl_WorkGroupID.x * (BLOCK / 4) + four + thread], shift);
        for (uint i = 0; i < 4; i++) {
            atomicAdd(histogram[digits[i]], 1);
        }
    }
    barrier();
    counts[count_index(thread)] = histogram[thread];
}
