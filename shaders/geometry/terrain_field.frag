// Hills that change with time, for vertices to fetch: the height from 0 to 1, and its slopes along u and v.
#version 460

#include "lib/simplex.glsl"

// Across the field.
const float HILLS = 2.2;
const uint OCTAVES = 6;

// How sharp ridges are; 0 would leave a crease.
const float RIDGE_ROUNDING = 0.004;

layout(push_constant) uniform Moment {
    vec3 offset; // Into the noise; time runs along z.
    float last_texel;
};

layout(location = 0) out vec4 height;

void main() {
    vec3 p = vec3(HILLS * (gl_FragCoord.xy - 0.5) / last_texel, 0.0) + offset;
    vec4 land = fractal_simplex(p, OCTAVES, HILLS / last_texel);
    vec4 fold = simplex(0.8 * p + 31.0) * vec4(vec3(0.8), 1.0) + 0.25 * land;
    float from_ridge = sqrt(fold.w * fold.w + RIDGE_ROUNDING);
    vec4 sum = 0.45 * land + 0.55 * vec4(-fold.xyz * fold.w / from_ridge, 0.3 - from_ridge);
    // A logistic curve flattens valleys and keeps to the range.
    float level = 1.0 / (1.0 + exp(0.8 - 4.5 * sum.w));
    height = vec4(level, 4.5 * level * (1.0 - level) * HILLS * sum.xy, 1.0);
}
