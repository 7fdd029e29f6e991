// Halves a picture with 13 taps (Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014).
#version 460

#include "post/adaptation.glsl"
#include "post/bright_part.glsl"
#include "post/finite.glsl"

layout(constant_id = 0) const bool IS_FIRST = false;
layout(constant_id = 1) const bool TAMES_FIREFLIES = false;
layout(constant_id = 2) const bool HAS_THRESHOLD = false;
layout(constant_id = 3) const bool IS_METERED = false;

layout(set = 0, binding = 0) uniform sampler2D source;

layout(set = 0, binding = 1) readonly buffer Eye {
    Adaptation eye;
};

layout(push_constant) uniform BrightPass {
    float threshold; // After exposure.
};

layout(location = 0) out vec4 halved;

// In texels, and exactly two to one, so that odd sizes keep energy too. The tap's weight is in alpha.
vec4 tap(float x, float y) {
    vec3 light = textureLod(source, (2.0 * gl_FragCoord.xy + vec2(x, y)) / vec2(textureSize(source, 0)), 0.0).rgb;
    float exposure = IS_METERED ? eye.exposure : 1.0;
    light = IS_FIRST ? finite_or_black(light) : light;
    light = HAS_THRESHOLD ? bright_part(light, threshold / exposure) : light;
    // Karis's weight dims a lone bright pixel, and so loses its energy.
    return vec4(light, 1.0) / (TAMES_FIREFLIES ? 1.0 + luminance(light) * exposure : 1.0);
}

void main() {
    vec4 sum = 4.0 * (tap(0, 0) + tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1))
             + 2.0 * (tap(-2, 0) + tap(2, 0) + tap(0, -2) + tap(0, 2))
             + tap(-2, -2) + tap(2, -2) + tap(-2, 2) + tap(2, 2);
    halved = vec4(sum.rgb / sum.a, 0.0);
}
