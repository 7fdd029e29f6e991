// Halves a picture with 13 taps (Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014).
#version 460

#include "post/adaptation.glsl"
#include "post/bright_part.glsl"
#include "post/finite.glsl"

layout(constant_id = 0) const bool IS_FIRST = false;
layout(constant_id = 1) const bool TAMES_FIREFLIES = false;
layout(constant_id = 2) const bool IS_METERED = false;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(set = 0, binding = 1) readonly buffer Eye {
    Adaptation eye;
};

layout(push_constant) uniform BrightPass {
    float threshold; // After exposure.
};

layout(location = 0) out vec4 halved;

// In texels, and exactly two to one, so that odd sizes keep energy too.
vec3 tap(float x, float y) {
    vec3 light = textureLod(source, (2.0 * gl_FragCoord.xy + vec2(x, y)) / vec2(textureSize(source, 0)), 0.0).rgb;
    return IS_FIRST ? finite_or_black(light) : light;
}

// Karis's weight dims a lone bright pixel, and so loses its energy.
vec4 box(vec3 sum, float weight) {
    float exposure = IS_METERED ? eye.exposure : 1.0;
    weight /= TAMES_FIREFLIES ? 1.0 + luminance(0.25 * sum) * exposure : 1.0;
    return vec4(0.25 * sum, 1.0) * weight;
}

void main() {
    vec3 middle = tap(0, 0);
    vec3 left = tap(-2, 0);
    vec3 right = tap(2, 0);
    vec3 upper = tap(0, -2) + middle;
    vec3 lower = tap(0, 2) + middle;
    vec4 sum = box(tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1), 0.5)
             + box(upper + left + tap(-2, -2), 0.125) + box(upper + right + tap(2, -2), 0.125)
             + box(lower + left + tap(-2, 2), 0.125) + box(lower + right + tap(2, 2), 0.125);
    vec3 mean = sum.rgb / sum.a;
    halved = vec4(IS_FIRST ? bright_part(mean, threshold / (IS_METERED ? eye.exposure : 1.0)) : mean, 0.0);
}
