// The shadows that bumps cast on each other (Max, "Horizon Mapping", 1988). Included before `bsdf.glsl`, it applies.
#ifndef HORIZON_GLSL
#define HORIZON_GLSL

#include "lib/material.glsl"
#include "lib/samplers.glsl"
#include "lib/surface_properties.glsl"

// A shadow's edge spans this share of the horizon's slope, and this much more.
const float PENUMBRA_SHARE = 0.12;
const float LEAST_PENUMBRA = 0.02;

// How much of a light in direction `l` clears the horizon.
float above_horizon(const Surface s, vec3 l) {
    float rise = dot(l, s.smooth_normal);
    vec2 run = (l - s.smooth_normal * rise) * s.height_axes;
    float slices = float(textureSize(sampler3D(horizons, repeating), 0).z);
    float azimuth = atan(run.y, run.x == 0.0 ? 1e-12 : run.x) / TAU + 0.5 / slices;
    float horizon = textureLod(sampler3D(horizons, repeating), vec3(s.height_uv, azimuth), 0.0).r * length(run);
    float penumbra = PENUMBRA_SHARE * horizon + LEAST_PENUMBRA;
    return smoothstep(-penumbra, penumbra, rise - horizon);
}

#endif
