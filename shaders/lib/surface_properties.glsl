// What surface() finds out about a point, and shade() lights. The terms are glTF's.
#ifndef SURFACE_PROPERTIES_GLSL
#define SURFACE_PROPERTIES_GLSL

#include "lib/math.glsl"

struct Surface {
    vec3 position;
    vec3 polygon_position; // The same, unless a relief lies under it. Shadows are looked up here.
    vec3 normal;
    vec3 geometric_normal; // The triangle's own normal. Shadows and ambient occlusion need the true slope.
    vec3 base_color;
    float alpha;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
    bool has_levels; // Of detail, so that a shadow map may hold another shape of it.
    // The G-buffer has no room for the rest, so materials that use it are shaded forward.
    vec3 dielectric_f0;
    float dielectric_f90;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    vec3 grain;      // The direction in which it is rougher.
    vec3 film_shift; // What iridescence adds to a metal's reflectance.
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
    float transmission;
    float transmission_roughness; // Of the lobe in which raster shows lights that are behind it, or 0.
    float shininess;              // Above 0 for Phong's model, whose specular colour is `dielectric_f0`.
    // For horizon maps: the normal without bumps, the place in the height map, and the gradients of its u and v times
    // the map's depth.
    vec3 smooth_normal;
    vec2 height_uv;
    mat2x3 height_axes;
    bool is_particle; // It floats in the air, and scatters light evenly all round.
};

// White and matte. The compiler drops the code for each layer that is left at these values.
Surface plain_surface(vec3 position, vec3 normal) {
    return Surface(position, position, normal, normal, vec3(1.0), 1.0, 0.0, 1.0, 1.0, vec3(0.0), false,
                   vec3(0.04), 1.0, 0.0, 0.0, normal, vec3(0.0), 0.0, 0.0, vec3(1.0, 0.0, 0.0), vec3(0.0), 0.0,
                   vec3(1.0), 0.0, 0.0, 0.0, normal, vec2(0.0), mat2x3(0.0), false);
}

Surface particle_surface(vec3 position, vec3 albedo) {
    Surface s = plain_surface(position, vec3(0.0, 1.0, 0.0));
    s.geometric_normal = vec3(0.0);
    s.base_color = albedo;
    s.dielectric_f0 = vec3(0.0);
    s.dielectric_f90 = 0.0;
    s.is_particle = true;
    return s;
}

// The hue that a blended surface gives to the light in its shadow. It leaves the strongest channel to alpha alone.
vec3 stain(const Surface s) {
    return 1.0 - s.alpha * (max_of(s.base_color) - s.base_color);
}

#endif
