// Light from all around. Boxes of water share its block, since forward shading has all the uniform buffers that a
// device must offer.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

#include "lib/samplers.glsl"

layout(constant_id = 130) const bool HAS_ENVIRONMENT = false;
layout(constant_id = 132) const bool HAS_WATER = false;

const uint MAX_POOLS = 4;

// A level box of water.
struct Pool {
    vec3 top; // The middle of the water line.
    float caustics;
    vec3 size;
    float caustics_size;
    vec3 color;
    vec3 absorption; // Per metre.
    vec3 sunlight;   // On the water line, over pi.
    vec2 across;     // Its X axis.
    vec2 phases;     // The slices of `caustic_volume` that show now.
};

layout(set = 1, binding = 30) uniform texture2D brdf_table;
layout(set = 1, binding = 31) uniform textureCube reflections; // Level n has a roughness of (n / last) squared.
layout(set = 1, binding = 32) uniform textureCube irradiance;  // Divided by pi.
layout(set = 1, binding = 33) uniform texture2D ltc_table;
layout(set = 1, binding = 34) uniform Ambient {
    float intensity;
    float last_level;
    uint pool_count;
    uint is_submerged; // 1 if the camera is in the first.
    Pool pools[MAX_POOLS]; // The nearest first.
} ambient;
layout(set = 1, binding = 35) uniform texture3D caustic_volume;

vec3 reflections_at(vec3 direction, float level) {
    return textureLod(samplerCube(reflections, trilinear), direction, level).rgb;
}

vec3 irradiance_at(vec3 normal) {
    return textureLod(samplerCube(irradiance, bilinear), normal, 0.0).rgb;
}

#endif
