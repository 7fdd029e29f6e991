// Effects that move or mark the finished image. Places are in shares of its width and height.
#ifndef SCREEN_GLSL
#define SCREEN_GLSL

#include "lib/math.glsl"

const uint MAX_HAZES = 16;

// As on a television, whatever the image's size.
const float SCAN_LINES = 240.0;

struct Haze {
    vec2 center;
    float radius; // In heights of the image.
    float strength;
    float depth; // What is nearer than this stays still.
};

layout(set = 0, binding = 10) uniform Screen {
    vec2 size; // In pixels.
    float tv_strength;
    float tv_seed;
    vec2 tv_time; // Into the smooth noise and the white.
    uint tile_size;
    uint haze_count;
    Haze hazes[MAX_HAZES];
} screen;

layout(set = 0, binding = 11) uniform sampler3D smooth_noise;
layout(set = 0, binding = 12) uniform sampler3D white_noise;

float drift(float place, float pace) {
    return textureLod(smooth_noise, vec3(screen.tv_seed, place, pace * screen.tv_time.x), 0.0).r;
}

// `place` is in texels. Each repeat of the volume is shifted, so that none shows.
float hiss(vec2 place) {
    uvec2 repeat = uvec2(place) / textureSize(white_noise, 0).xy;
    uint state = repeat.x + 64 * repeat.y + floatBitsToUint(screen.tv_seed) + hash(uint(screen.tv_time.y));
    vec3 shift = vec3(random(state), random(state), random(state));
    return textureLod(white_noise, vec3(floor(place) / vec2(textureSize(white_noise, 0).xy), 0.0) + shift, 0.0).r;
}

// The image rolls now and then, and bands of its lines tear sideways.
vec2 detune(vec2 uv) {
    float line = floor(uv.y * SCAN_LINES);
    float roll = max(drift(0.5, 1.0) + 0.35 * screen.tv_strength - 0.2, 0.0);
    float band = smoothstep(0.15, 0.45, drift(0.6 * uv.y, 3.0));
    float tear = 0.035 * drift(0.25 * uv.y + 0.3, 5.0) + band * 0.09 + hiss(vec2(0.0, line)) * (0.003 + 0.04 * band);
    return fract(uv + screen.tv_strength * vec2(tear, roll));
}

// `uv` is on the screen and `source` in the image, at whose edges the blanking bar shows.
vec3 disturb(vec3 color, vec2 uv, vec2 source) {
    float snow = hiss(uv * SCAN_LINES * vec2(screen.size.x / screen.size.y, 1.0) + 64.0);
    float resolved = smoothstep(1.5, 2.5, screen.size.y / SCAN_LINES);
    float lines = 0.85 - 0.3 * resolved * cos(TAU * SCAN_LINES * uv.y);
    float hum = 1.0 + 0.6 * drift(0.12 * uv.y + 0.7, 2.0);
    float blanking = smoothstep(0.0, 0.025, min(source.y, 1.0 - source.y)) * smoothstep(0.0, 0.015, source.x);
    vec3 faded = mix(color, vec3(luminance(color)), 0.55) * (1.0 + 0.6 * snow) + 0.12 * square(max(snow, 0.0));
    return mix(color, faded * lines * hum, screen.tv_strength) * mix(1.0, blanking, saturate(3.0 * screen.tv_strength));
}

// Each haze is a lens that magnifies its middle, with ripples towards its rim.
vec2 shimmer(vec2 uv, float depth) {
    vec2 moved = uv;
    for (uint i = 0; i < screen.haze_count; i++) {
        Haze haze = screen.hazes[i];
        vec2 offset = uv - haze.center;
        float r = length(offset * screen.size) / (screen.size.y * haze.radius);
        if (r < 1.0 && depth < haze.depth) {
            moved -= offset * haze.strength * square(1.0 - r * r) * (0.75 + 0.25 * cos(3.0 * TAU * r));
        }
    }
    return moved;
}

#endif
