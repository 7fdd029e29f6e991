// Where rain meets the scene, from a depth map that looks along its fall. A drop that has gone past the surface is the
// splash that it made there, so nothing has to be remembered.
#ifndef RAIN_GLSL
#define RAIN_GLSL

#include "particle/look.glsl"

const float SPLASH_SECONDS = 0.3;

// The share of the radius over which rain fades out.
const float RIM = 0.25;

layout(set = 0, binding = 4) uniform sampler2D shelter;

struct Landing {
    vec3 position;
    vec3 normal;
    float progress; // Of the splash, from 0 to 1. Negative while the drop falls.
};

// The cell's Z of the first surface. An empty texel lies beyond the radius.
float surface_at(vec2 uv) {
    return (0.5 - textureLod(shelter, uv, 0.0).r) * look.rain.map_side;
}

// The smaller of the two, so that a splash beside a roof's edge does not lean.
float slope_at(vec2 uv, vec2 step, float here) {
    vec2 slopes = vec2(surface_at(uv + step) - here, here - surface_at(uv - step));
    slopes /= length(step) * look.rain.map_side;
    return abs(slopes.x) < abs(slopes.y) ? slopes.x : slopes.y;
}

Landing land(const Sprite drop) {
    mat3 axes = mat3(look.rain.world_from_cell);
    vec3 in_cell = drop.position * axes;
    float texel = 1.0 / float(textureSize(shelter, 0).x);
    vec2 uv = (in_cell.xy - look.rain.map_center) / look.rain.map_side + 0.5;
    float surface = surface_at(uv);
    float progress = (in_cell.z - surface) / (length(drop.velocity) * SPLASH_SECONDS);
    Landing landing = Landing(drop.position, vec3(0.0), progress);
    if (landing.progress >= 0.0 && landing.progress < 1.0) {
        vec2 slope = vec2(slope_at(uv, vec2(texel, 0.0), surface), slope_at(uv, vec2(0.0, texel), surface));
        surface += dot(slope, fract(uv / texel) - 0.5) * texel * look.rain.map_side;
        landing.position = axes * vec3(in_cell.xy, surface);
        landing.normal = axes * normalize(vec3(slope, -1.0));
    }
    return landing;
}

float nearness(vec3 position) {
    return saturate((1.0 - length(position) / look.rain.radius) / RIM);
}

#endif
