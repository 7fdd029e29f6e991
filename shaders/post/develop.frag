// From stored light to the picture, in one pass: exposure, tone curve, the mean of a pixel's samples, sRGB and dither.
#version 460

#include "post/tone_curves.glsl"

layout(constant_id = 0) const uint CURVE = 0;
layout(constant_id = 1) const uint SUPERSAMPLE = 1;
layout(constant_id = 2) const bool IS_METERED = false;
layout(constant_id = 3) const bool IS_DITHERED = false;
layout(constant_id = 4) const bool STAYS_LINEAR = false; // Stops after exposure.

layout(set = 0, binding = 0) uniform sampler2D hdr;

layout(set = 0, binding = 1) readonly buffer Metered {
    float exposure;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 picture;

// Triangular noise of up to one step either way. It fades out at black and white, which stay exact.
vec3 dither(vec3 encoded) {
    uint state = uint(gl_FragCoord.x) + (uint(gl_FragCoord.y) << 16);
    float noise = random(state) - random(state);
    return encoded + noise * min(min(encoded, 1.0 - encoded), 1.0 / 255.0);
}

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * int(SUPERSAMPLE);
    vec3 color = vec3(0.0);
    for (uint i = 0; i < SUPERSAMPLE * SUPERSAMPLE; i++) {
        vec3 light = texelFetch(hdr, corner + ivec2(i % SUPERSAMPLE, i / SUPERSAMPLE), 0).rgb;
        // Blending can add up past the largest half float.
        light = mix(min(light, BRIGHTEST), vec3(0.0), isnan(light)) * (IS_METERED ? exposure : 1.0);
        // Each sample is tone-mapped by itself, or one bright sample would take over its pixel.
        color += STAYS_LINEAR ? light : clamp(tone_map(CURVE, light), 0.0, 1.0);
    }
    color /= float(SUPERSAMPLE * SUPERSAMPLE);
    if (STAYS_LINEAR) {
        picture = vec4(color, 1.0);
        return;
    }
    vec3 encoded = srgb_from_linear(color);
    // FXAA reads luma from alpha.
    picture = vec4(IS_DITHERED ? dither(encoded) : encoded, luminance(encoded));
}
