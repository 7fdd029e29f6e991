// Light from all around. Boxes of water and the grid of probes share its block, since forward shading has all the
// uniform buffers that a device must offer.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

#include "lib/math.glsl"
#include "lib/samplers.glsl"

layout(constant_id = 130) const bool HAS_ENVIRONMENT = false;
layout(constant_id = 132) const bool HAS_WATER = false;
layout(constant_id = 133) const bool HAS_PROBES = false;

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

struct ProbeGrid {
    vec3 first; // The place of the first probe, in the world.
    float spacing;
    uvec3 counts;
    float scale; // Their light is stored times this.
};

layout(set = 1, binding = 30) uniform texture2DArray brdf_table;
layout(set = 1, binding = 31) uniform textureCube reflections; // Level n has a roughness of (n / last) squared.
layout(set = 1, binding = 32) uniform textureCube irradiance;  // Divided by pi.
layout(set = 1, binding = 33) uniform texture2D ltc_table;
layout(set = 1, binding = 34) uniform Ambient {
    float intensity;
    float last_level;
    uint pool_count;
    uint is_submerged; // 1 if the camera is in the first.
    Pool pools[MAX_POOLS]; // The nearest first.
    ProbeGrid probe_grid;
} ambient;
layout(set = 1, binding = 35) uniform texture3D caustic_volume;
layout(set = 1, binding = 36) uniform texture2D probe_light; // See `lib/probes.glsl`.
layout(set = 1, binding = 37) uniform texture2D probe_distances;

vec3 reflections_at(vec3 direction, float level) {
    return textureLod(samplerCube(reflections, trilinear), direction, level).rgb;
}

// The level with 32 texels a side, which is sharp enough for a window's share of the horizon. It lacks the intensity.
vec3 blurred_sky(vec3 direction) {
    return reflections_at(direction, ambient.last_level - 3.0);
}

vec3 irradiance_at(vec3 normal) {
    return textureLod(samplerCube(irradiance, bilinear), normal, 0.0).rgb;
}

// The environment's mean radiance over a diffuse lobe, with nothing in the way.
vec3 diffuse_sky(vec3 normal) {
    return HAS_ENVIRONMENT ? irradiance_at(normal) * ambient.intensity : vec3(0.0);
}

// A rough lobe leans from the mirror direction towards the normal.
vec3 lobe_axis(vec3 n, vec3 v, float roughness) {
    return mix(reflect(-v, n), n, square(roughness * roughness));
}

// The same over a specular lobe.
vec3 specular_sky(vec3 n, vec3 v, float roughness) {
    float level = sqrt(roughness) * ambient.last_level;
    return HAS_ENVIRONMENT ? reflections_at(lobe_axis(n, v, roughness), level) * ambient.intensity : vec3(0.0);
}

// What arrives over a lobe is kept in two parts: in alpha the share of the environment that gets through, and in RGB
// all other light. The environment then stays as sharp and as free of noise as it is without rays.
const vec4 OPEN_SKY = vec4(0.0, 0.0, 0.0, 1.0);

vec3 with_sky(vec4 arriving, vec3 sky) {
    return max(arriving.rgb + arriving.a * sky, 0.0);
}

#endif
