// Turns changes from pixel to pixel into gradients along the surface, so that bumps need no tangents
// (Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010).
#ifndef SURFACE_GRADIENT_GLSL
#define SURFACE_GRADIENT_GLSL

#include "lib/math.glsl"

// Of the plane with these steps in it. Each is normalised first, since the product of two tiny ones would underflow.
vec3 normal_across(mat2x3 steps) {
    return safe_normalize(cross(safe_normalize(steps[1]), safe_normalize(steps[0])));
}

// Its columns are the gradients of a pixel's x and y.
mat2x3 screen_basis_of(mat2x3 position_steps, vec3 geometric_normal) {
    vec3 dx = position_steps[0];
    vec3 dy = position_steps[1];
    float area = dot(dx, cross(dy, geometric_normal));
    return mat2x3(cross(dy, geometric_normal), cross(geometric_normal, dx)) / (abs(area) > 1e-30 ? area : 1e-30);
}

// The gradients of u and v, from their changes along a pixel's x and y.
mat2x3 uv_gradients(mat2x3 screen_basis, vec2 dx, vec2 dy) {
    return screen_basis * transpose(mat2(dx, dy));
}

// The normal of a surface that is raised by a height with this gradient.
vec3 bumped(vec3 normal, vec3 gradient) {
    return safe_normalize(normal * (1.0 + dot(normal, gradient)) - gradient);
}

// How a normal map's texel climbs along u and v. The map's +Y is up, against v.
vec2 slope_of(vec3 texel, float scale) {
    vec3 local = 2.0 * texel - 1.0;
    return vec2(-local.x, local.y) * scale / max(local.z, 0.05);
}

vec3 bumped_by_map(vec3 normal, mat2x3 axes, vec3 texel, float scale) {
    return bumped(normal, mat2x3(safe_normalize(axes[0]), safe_normalize(axes[1])) * slope_of(texel, scale));
}

#endif
