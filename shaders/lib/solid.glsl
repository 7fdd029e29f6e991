// Materials that fill space, and so need no UVs (Perlin, "An Image Synthesizer", 1985). Each pattern gives a place on
// the colour ramp in w, and its gradient in xyz. Lengths are in units of the material's size.
#ifndef SOLID_GLSL
#define SOLID_GLSL

#include "lib/material.glsl"
#include "lib/simplex.glsl"

const vec3 MARBLE_BEDDING = vec3(0.5, 0.7, 0.3);
const float RINGS = 8.0;
const vec3 WOOD_STRETCH = vec3(1.5, 0.25, 1.5);
const float ALTITUDE_GRAIN = 4.0;

uint solid_kind(const Material m) {
#ifdef MIXED_MATERIALS
    return FACTOR(m, solid_kind);
#else
    return SOLID_KIND;
#endif
}

// Noise at `p * stretch`, with its gradient by `p`.
vec4 solid_noise(const Material m, vec3 p, vec3 stretch, float footprint) {
    vec3 place = p * stretch + FACTOR(m, solid.offset);
    return fractal_simplex(place, FACTOR(m, solid.octaves), footprint * max_of(stretch)) * vec4(stretch, 1.0);
}

// Bands that rise to 1 once in each turn of `phase`, the narrower the higher the power. Where a pixel spans them they
// fade to their mean.
vec4 bands(vec4 phase, float power, float footprint) {
    float wave = max(0.5 + 0.5 * cos(TAU * phase.w), 1e-6);
    vec4 band = pow(wave, power - 1.0) * vec4(-power * PI * sin(TAU * phase.w) * phase.xyz, wave);
    float blur = smoothstep(0.15, 0.6, length(phase.xyz) * footprint * sqrt(power));
    return mix(band, vec4(0.0, 0.0, 0.0, inversesqrt(PI * power + 0.86)), blur);
}

vec4 solid_pattern(const Material m, vec3 p, float footprint) {
    const vec4 HALF = vec4(0.0, 0.0, 0.0, 0.5);
    float turbulence = FACTOR(m, solid.turbulence);
    uint kind = solid_kind(m);
    vec3 stretch = kind == SOLID_KIND_WOOD ? WOOD_STRETCH : vec3(kind == SOLID_KIND_ALTITUDE ? ALTITUDE_GRAIN : 1.0);
    vec4 noise = kind == SOLID_KIND_SINES ? vec4(0.0) : solid_noise(m, p, stretch, footprint);
    switch (kind) {
    case SOLID_KIND_MARBLE: {
        vec4 phase = vec4(MARBLE_BEDDING, dot(MARBLE_BEDDING, p)) + turbulence * noise;
        return 0.6 * bands(phase, 24.0, footprint) + 0.3 * bands(phase, 2.0, footprint) + 0.1 * (HALF + noise);
    }
    case SOLID_KIND_WOOD: {
        vec4 radius = vec4(safe_normalize(vec3(p.x, 0.0, p.z)), length(p.xz));
        return 0.7 * bands(RINGS * radius + turbulence * noise, 2.0, footprint) + 0.3 * (HALF + noise);
    }
    case SOLID_KIND_SINES: {
        vec3 inner = TAU * 0.5 * p.yzx;
        vec3 angles = TAU * p + 2.0 * turbulence * sin(inner);
        vec3 gradient = TAU * (cos(angles) + (turbulence * cos(angles) * cos(inner)).zxy);
        return HALF + vec4(gradient, dot(sin(angles), vec3(1.0))) / 6.0 * (1.0 - smoothstep(0.15, 0.5, footprint));
    }
    case SOLID_KIND_ALTITUDE:
        return 0.1 * turbulence * noise;
    default:
        return HALF + 0.5 * turbulence * noise;
    }
}

vec3 solid_color(const Material m, float place) {
    float last = float(FACTOR(m, solid.color_count) - 1);
    float stop = saturate(place) * last;
    uint low = uint(min(stop, last - 1.0));
    return mix(FACTOR(m, solid.colors[low]).rgb, FACTOR(m, solid.colors[low + 1]).rgb, stop - float(low));
}

#endif
