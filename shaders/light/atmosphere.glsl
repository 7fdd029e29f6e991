// What the air is made of, and how much sunlight gets through it, for the sky and its clouds. Lengths are kilometres,
// and points are relative to the planet's centre.
#ifndef ATMOSPHERE_GLSL
#define ATMOSPHERE_GLSL

#include "lib/phase.glsl"

const float PLANET_RADIUS = 6360.0;
const float TOP_RADIUS = 6460.0;
const vec3 AIR_SCATTERING = vec3(5.802, 13.558, 33.1) * 1e-3;
const float AIR_HEIGHT = 8.0;
const float HAZE_SCATTERING = 20e-3;
const float HAZE_EXTINCTION = 1.02 * HAZE_SCATTERING;
const float HAZE_HEIGHT = 2.0;
const vec3 OZONE_ABSORPTION = vec3(0.65, 1.881, 0.085) * 1e-3;

const int SUN_STEPS = 6;

// Of air, haze and ozone.
vec3 densities(vec3 point) {
    float height = max(length(point) - PLANET_RADIUS, -5.0);
    return vec3(exp(-height / vec2(AIR_HEIGHT, HAZE_HEIGHT)), saturate(1.0 - abs(height - 25.0) / 15.0));
}

vec3 extinction(vec3 density) {
    return AIR_SCATTERING * density.x + HAZE_EXTINCTION * density.y + OZONE_ABSORPTION * density.z;
}

float distance_to_space(vec3 point, vec3 direction) {
    float along = dot(point, direction);
    return sqrt(max(along * along + square(TOP_RADIUS) - dot(point, point), 0.0)) - along;
}

// The middle and length of a step. Steps grow with distance, since most of the air is near.
vec2 march(int index, int count, float total) {
    return total * vec2(square(float(index) + 0.5), float(2 * index + 1)) / float(count * count);
}

vec3 sunlight_at(vec3 point, vec3 direction) {
    float total = distance_to_space(point, direction);
    vec3 depth = vec3(0.0);
    for (int i = 0; i < SUN_STEPS; i++) {
        vec2 stride = march(i, SUN_STEPS, total);
        depth += densities(point + direction * stride.x) * stride.y;
    }
    return exp(-extinction(depth));
}

#endif
