// The running means of a texel's paths. Each lobe has two layers, and the diffuse one a third for its lean.
//   light:  all but the environment's luminance; and that, where it gets through
//   spread: the environment's luminance with nothing in the way; how near the hits are; the root of the mean square of
//           all luminance; and the number of paths
#ifndef SAMPLES_GLSL
#define SAMPLES_GLSL

#include "lib/guide.glsl"

const uint DIFFUSE_SAMPLES = 0;
const uint LEAN_SAMPLES = 2;
const uint GLOSSY_SAMPLES = 3;
const uint SAMPLE_LAYERS = 5;

// To the nearest half float. A device may round towards zero when it stores, which would darken a running mean.
vec4 rounded(vec4 value) {
    return uintBitsToFloat(floatBitsToUint(clamp(value, -BRIGHTEST, BRIGHTEST)) + 0x1000 & ~0x1fffu);
}

float luminance_of(vec4 light) {
    return luminance(light.rgb) + light.a;
}

float open_share(vec4 light, vec4 spread) {
    return spread.x > 0.0 ? saturate(light.a / spread.x) : 0.0;
}

#endif
