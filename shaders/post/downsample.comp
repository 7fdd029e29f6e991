// Downsamples an image with 13 taps
// (Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014).
// Neighbours have most taps in common, so an invocation makes a block of texels and takes each tap once.
#version 460

#include "post/adaptation.glsl"
#include "post/bright_part.glsl"
#include "post/finite.glsl"

// Texels along each side.
const uint BLOCK = 2;

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool IS_FIRST = false;
layout(constant_id = 1) const bool TAMES_FIREFLIES = false;
layout(constant_id = 2) const bool HAS_THRESHOLD = false;
layout(constant_id = 3) const bool IS_METERED = false;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(set = 0, binding = 1) readonly buffer Eye {
    Adaptation eye;
};

layout(set = 0, binding = 2, rgba16f) uniform writeonly image2D halved;

layout(push_constant) uniform BrightPass {
    float threshold; // After exposure.
};

// `place` is in halved texels, at exactly two to one, so that odd sizes keep energy too. The tap's weight is in alpha.
vec4 tap(vec2 place) {
    vec3 light = textureLod(source, 2.0 * place / vec2(textureSize(source, 0)), 0.0).rgb;
    float exposure = IS_METERED ? eye.exposure : 1.0;
    light = IS_FIRST ? finite_or_black(light) : light;
    light = HAS_THRESHOLD ? bright_part(light, threshold / exposure) : light;
    // Karis's weight dims a lone bright pixel, and so loses its energy.
    return vec4(light, 1.0) / (TAMES_FIREFLIES ? 1.0 + luminance(light) * exposure : 1.0);
}

void main() {
    uvec2 first = BLOCK * gl_GlobalInvocationID.xy;
    // A texel takes its four corners, and a tent over its own middle and its eight neighbours'.
    vec4 corners[BLOCK + 1][BLOCK + 1];
    for (uint y = 0; y < BLOCK + 1; y++) {
        for (uint x = 0; x < BLOCK + 1; x++) {
            corners[y][x] = tap(vec2(first + uvec2(x, y)));
        }
    }
    vec4 middles[BLOCK + 2][BLOCK + 2];
    for (uint y = 0; y < BLOCK + 2; y++) {
        for (uint x = 0; x < BLOCK + 2; x++) {
            middles[y][x] = tap(vec2(first + uvec2(x, y)) - 0.5);
        }
    }
    for (uint y = 0; y < BLOCK; y++) {
        for (uint x = 0; x < BLOCK; x++) {
            vec4 sum = 4.0 * (corners[y][x] + corners[y][x + 1] + corners[y + 1][x] + corners[y + 1][x + 1])
                     + 1.0 * (middles[y][x] + 2.0 * middles[y][x + 1] + middles[y][x + 2])
                     + 2.0 * (middles[y + 1][x] + 2.0 * middles[y + 1][x + 1] + middles[y + 1][x + 2])
                     + 1.0 * (middles[y + 2][x] + 2.0 * middles[y + 2][x + 1] + middles[y + 2][x + 2]);
            ivec2 texel = ivec2(first + uvec2(x, y));
            if (all(lessThan(texel, imageSize(halved)))) {
                imageStore(halved, texel, vec4(sum.rgb / sum.a, 0.0));
            }
        }
    }
}
