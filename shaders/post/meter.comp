// Finds the exposure that brings the image's geometric mean luminance to a middle grey. Black does not count.
// The exposure in use moves towards that, evenly in stops.
#version 460

#include "lib/math.glsl"
#include "post/adaptation.glsl"
#include "post/finite.glsl"

const uint GRID = 64;
layout(local_size_x = GRID) in;

const float MIDDLE_GREY = 0.22;
const float DARKEST = 1e-5;

// So many stops too bright dazzle fully.
const float DAZZLING_STOPS = 3.0;

layout(set = 0, binding = 0) uniform sampler2D hdr;

layout(set = 0, binding = 1) buffer Eye {
    Adaptation eye;
};

layout(push_constant) uniform Pace {
    float kept; // The share of the way that is still to go after this frame.
    float radiance_scale;
    float compensation; // In stops.
};

// For each column, the sum of logarithms and their number.
shared vec2 sums[GRID];

void main() {
    uint column = gl_LocalInvocationIndex;
    vec2 sum = vec2(0.0);
    for (uint row = 0; row < GRID; row++) {
        vec3 light = textureLod(hdr, (vec2(column, row) + 0.5) / float(GRID), 0.0).rgb;
        float brightness = luminance(finite_or_black(light));
        if (brightness > DARKEST) {
            sum += vec2(log2(brightness), 1.0);
        }
    }
    sums[column] = sum;
    barrier();
    if (column == 0) {
        for (uint other = 1; other < GRID; other++) {
            sum += sums[other];
        }
        eye.luminance = (sum.y > 0.0 ? exp2(sum.x / sum.y) : MIDDLE_GREY) / radiance_scale;
        float wanted = log2(MIDDLE_GREY / eye.luminance) + compensation;
        // New memory may hold anything.
        eye.stops = kept > 0.0 ? mix(wanted, eye.stops, kept) : wanted;
        eye.exposure = exp2(eye.stops) / radiance_scale;
        eye.white = exp2(-eye.stops);
        eye.dazzle = saturate((eye.stops - wanted) / DAZZLING_STOPS);
    }
}
