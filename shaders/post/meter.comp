// Finds the exposure that brings the picture's geometric mean luminance to a middle grey. Black does not count.
#version 460

#include "lib/math.glsl"

const uint GRID = 64;
layout(local_size_x = GRID) in;

const float MIDDLE_GREY = 0.22;
const float DARKEST = 1e-5;

layout(set = 0, binding = 0) uniform sampler2D hdr;

layout(set = 0, binding = 1) writeonly buffer Metered {
    float exposure;
};

// For each column, the sum of logarithms and their number.
shared vec2 sums[GRID];

void main() {
    uint column = gl_LocalInvocationIndex;
    vec2 sum = vec2(0.0);
    for (uint row = 0; row < GRID; row++) {
        float brightness = luminance(textureLod(hdr, (vec2(column, row) + 0.5) / float(GRID), 0.0).rgb);
        // NaN fails the comparison too.
        if (brightness > DARKEST) {
            sum += vec2(log2(min(brightness, BRIGHTEST)), 1.0);
        }
    }
    sums[column] = sum;
    barrier();
    if (column == 0) {
        for (uint other = 1; other < GRID; other++) {
            sum += sums[other];
        }
        exposure = sum.y > 0.0 ? MIDDLE_GREY / exp2(sum.x / sum.y) : 1.0;
    }
}
