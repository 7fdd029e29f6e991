// Where cumulus is: heaps with flat bases that stand on a weather map, carved by billows at two scales, after
// Schneider and Vos, "The Real-time Volumetric Cloudscapes of Horizon: Zero Dawn", 2015.
// Lengths are kilometres. A point's y is its height above the bases.
#ifndef CLOUD_SHAPE_GLSL
#define CLOUD_SHAPE_GLSL

#include "lib/math.glsl"

layout(set = 0, binding = 10) uniform sampler2D weather;
layout(set = 0, binding = 11) uniform sampler3D billows;
layout(set = 0, binding = 12) uniform Cloudscape {
    vec3 to_sun;
    float sun_lux;
    vec3 ground_albedo;
    float base;      // Above the ground.
    vec2 drift;      // How far the wind has carried the clouds, in repeats of the weather map.
    float repeat;    // The width of that map.
    float threshold; // Its value at the edge of a cloud.
    float cirrus;
} clouds;

const float TALLEST = 1.7;
// The distance over which the weather map changes by 1, where it is steep.
const float WEATHER_RUN = 0.29;

// The billows repeat a whole number of times across the weather map, so that the drift can wrap.
const float LOBE_REPEATS = 17.0;
const float LOBE_DEPTH = 0.42;
const float TUFT_REPEATS = 83.0;
const float TUFT_DEPTH = 0.11;
// No billow stands out by more than this share of its depth.
const float HIGHEST_BILLOW = 0.45;

vec3 in_repeats(vec3 point) {
    return point / clouds.repeat - vec3(clouds.drift.x, 0.0, clouds.drift.y);
}

// Each of these three is roughly the distance to a cloud's surface, negative inside, and refines the one before.
float to_heap(vec3 point) {
    vec2 map = textureLod(weather, in_repeats(point).xz, 0.0).rg;
    float steepness = 0.4 - 0.12 * clamp(map.g, -1.5, 1.5);
    float narrowing = steepness * square(point.y - 0.12) + 0.13 * point.y;
    return max(WEATHER_RUN * (clouds.threshold - map.r) + narrowing, point.y - TALLEST + LOBE_DEPTH * HIGHEST_BILLOW);
}

float to_lobes(vec3 point, float heap) {
    float bulge = LOBE_DEPTH * textureLod(billows, LOBE_REPEATS * in_repeats(point), 0.0).r;
    // Vapour condenses at one height, so bases are nearly flat.
    return max(heap - bulge, 0.11 - point.y - 0.3 * bulge + 0.05 * max(heap, -0.4));
}

float to_tufts(vec3 point, float lobes, float detail) {
    return lobes - detail * TUFT_DEPTH * textureLod(billows, TUFT_REPEATS * in_repeats(point).zxy, 0.0).r;
}

// The same, with only as much work as that distance calls for. `softness` is 1 on the crisp tops of large clouds, and
// more on their bases and on shreds that are evaporating.
float to_surface(vec3 point, float detail, out float softness) {
    float heap = to_heap(point);
    softness = 1.0 + 1.5 * saturate(1.0 - point.y / 0.35) + 4.0 * smoothstep(0.0, 0.15, heap);
    float lobe_reach = LOBE_DEPTH * HIGHEST_BILLOW;
    float tuft_reach = TUFT_DEPTH * HIGHEST_BILLOW * detail;
    if (heap > lobe_reach + 0.1) {
        return heap - lobe_reach;
    }
    float lobes = to_lobes(point, heap);
    return lobes > tuft_reach + 0.03 || detail == 0.0 ? lobes - 0.5 * tuft_reach : to_tufts(point, lobes, detail);
}

#endif
