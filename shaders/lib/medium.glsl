// What the air does to light on its way to the eye: fog, and the glow of unshadowed point lights.
// Light scatters once.
#ifndef MEDIUM_GLSL
#define MEDIUM_GLSL

#include "lib/ambient.glsl"
#include "lib/phase.glsl"
#include "lib/probes.glsl"
#include "lib/view.glsl"

layout(constant_id = 140) const bool HAS_FOG = false;
layout(constant_id = 141) const bool HAS_GLOW = false;
layout(constant_id = 142) const bool HAS_BEAMS = false;

const uint MAX_GLOWING_LIGHTS = 32;
const uint MAX_FOG_SUNS = 4;
const uint MAX_BEAMS = 128;

// Fog takes the colour of the environment this many levels before its roughest, so far things melt into the sky.
const float FOG_BLUR_LEVELS = 3.0;

struct FogSun {
    vec3 direction; // Towards it.
    vec3 lux;
};

struct Glow {
    vec3 position;
    vec3 strength; // Intensity times the scattering coefficient, over 4 pi.
};

layout(set = 1, binding = 40) uniform Medium {
    FogSun suns[MAX_FOG_SUNS];
    uint sun_count;
    float anisotropy;
    float albedo;
    float glow_radius;
    uint glow_count;
    float glow_density;
    uint beam_count;
    uint beam_steps;
    Glow glows[MAX_GLOWING_LIGHTS];
    uvec4 beams[MAX_BEAMS / 4]; // The numbers of the lamps of `lib/beams.glsl`, the brightest at the camera first.
} air;

// The integral of 1/r^2 along a ray, from 0 to T. The light is nearest at t0, where it is h away.
float glow_integral(float t0, float h, float T) {
    // The sum of two arctangents as one angle, which stays accurate when they nearly cancel.
    return atan(h * T, h * h - t0 * (T - t0)) / h;
}

// From all sides, halfway to the surface or to where the fog hides it.
vec4 around_fog(vec3 position, vec3 ray) {
    float whole = dot(position, ray);
    float seen = min(whole, 1.0 / max(view.fog_density, 1e-20));
    mat3x4 light = light_from_probes((position - whole * ray) * (1.0 - view.perspective) + 0.5 * seen * ray, vec3(0.0),
                                     mat3(ray, -ray, ray));
    return 0.5 * (light[0] + light[1]);
}

// The light added between `position` and the eye, and in alpha the share of its own light that arrives.
// `sunlit` is how much of the fog on that way is out of the first sun's shadow.
vec4 medium(vec3 position, float sunlit) {
    vec3 ray = -to_viewer(position);
    vec4 result = vec4(0.0, 0.0, 0.0, 1.0);
    if (HAS_FOG) {
        vec3 scattered = vec3(0.0);
        for (uint i = 0; i < air.sun_count; i++) {
            float phase = henyey_greenstein(dot(ray, air.suns[i].direction), air.anisotropy);
            scattered += air.suns[i].lux * phase * (i == 0 ? sunlit : 1.0);
        }
        vec3 skyward = vec3(ray.x, max(ray.y, 0.1), ray.z);
        float level = ambient.last_level - FOG_BLUR_LEVELS;
        vec3 sky = HAS_ENVIRONMENT ? reflections_at(skyward, level) * ambient.intensity : vec3(0.0);
        scattered += HAS_PROBES ? with_sky(around_fog(position, ray), sky) : sky;
        result.a = fog_transmittance(position);
        result.rgb = scattered * air.albedo * (1.0 - result.a);
    }
    float T = dot(position, ray);
    vec3 start = (position - T * ray) * (1.0 - view.perspective);
    for (uint i = 0; HAS_GLOW && i < air.glow_count; i++) {
        vec3 offset = air.glows[i].position - start;
        float t0 = dot(offset, ray);
        result.rgb += air.glows[i].strength * glow_integral(t0, max(distance(offset, t0 * ray), air.glow_radius), T);
    }
    return result;
}

#endif
