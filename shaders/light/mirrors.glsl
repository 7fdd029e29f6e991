// Glass and soap films, which show the scene through a cube map.
#ifndef MIRRORS_GLSL
#define MIRRORS_GLSL

#include "lib/bsdf.glsl"
#include "lib/fragment_surface.glsl"

layout(constant_id = 3) const bool HAS_PROBE = false;

// Each direction holds what lies the opposite way, so that ordinary cameras can draw the faces.
layout(set = 0, binding = 7) uniform textureCube probe;

// Linear RGB from 420 to 660 nanometres, in even steps. Together they are white.
const uint BANDS = 7;
const vec3 SPECTRUM[BANDS] = {{0.05, 0.0, 0.33}, {0.0, 0.02, 0.55}, {0.0, 0.25, 0.12}, {0.0, 0.48, 0.0},
                              {0.3, 0.25, 0.0}, {0.48, 0.0, 0.0}, {0.17, 0.0, 0.0}};
const vec2 SPECTRUM_RANGE = vec2(420.0, 660.0);

// At `rainbow: 1`, how far the index falls from violet to red, as a share of what it has over air's.
const float RAINBOW_SPREAD = 0.25;

// Per second.
const float FILM_DRIFT = 0.12;

vec3 surroundings(vec3 direction) {
    if (HAS_PROBE) {
        return texture(samplerCube(probe, trilinear), -direction).rgb / view.radiance_scale;
    }
    return HAS_ENVIRONMENT ? reflections_at(direction, 0.0) * ambient.intensity : vec3(0.0);
}

struct Mirrored {
    vec3 light;
    float coverage;
    vec3 highlights; // What those of the lights, which are in no cube map, are multiplied by.
};

float fresnel(const Surface s, float ior, vec3 v) {
    return mix(square((ior - 1.0) / (ior + 1.0)), 1.0, schlick_weight(dot(s.normal, v)));
}

// Only the near side bends light. Each band of the spectrum bends by its own amount.
Mirrored glass(const Material m, const Surface s) {
    float ior = PARAMETER(m, ior);
    vec3 v = to_viewer(s.position);
    vec3 through = vec3(0.0);
    for (uint band = 0; band < BANDS; band++) {
        float redness = float(band) / float(BANDS - 1) - 0.5;
        float band_ior = 1.0 + (ior - 1.0) * (1.0 - RAINBOW_SPREAD * FACTOR(m, rainbow) * redness);
        through += SPECTRUM[band] * surroundings(refract(-v, s.normal, 1.0 / band_ior));
    }
    vec3 light = mix(through * s.base_color, surroundings(reflect(-v, s.normal)), fresnel(s, ior, v));
    return Mirrored(light, 1.0, vec3(1.0));
}

// Airy's sum of all the reflections inside a film, which drains towards its underside and swirls.
Mirrored film(const Material m, const Surface s) {
    float ior = PARAMETER(m, ior);
    vec3 v = to_viewer(s.position);
    vec3 outward = gl_FrontFacing ? s.normal : -s.normal;
    vec3 place = outward * vec3(0.8, 1.6, 0.8) + solid_position + FILM_DRIFT * view.time;
    float swirl = simplex(place + 0.12 * simplex(place).xyz).w;
    vec2 thicknesses = FACTOR(m, film_thickness);
    float thickness = mix(thicknesses.x, thicknesses.y, 0.5 - 0.3 * outward.y + 0.2 * swirl);
    float cosine_inside = sqrt(1.0 - saturate(1.0 - square(dot(s.normal, v))) / square(ior));
    float once = min(fresnel(s, ior, v), 0.99);
    vec3 reflectance = vec3(0.0);
    for (uint band = 0; band < BANDS; band++) {
        float wavelength = mix(SPECTRUM_RANGE.x, SPECTRUM_RANGE.y, float(band) / float(BANDS - 1));
        float fringe = 4.0 * once * square(sin(TAU * ior * thickness * cosine_inside / wavelength));
        reflectance += SPECTRUM[band] * fringe / (square(1.0 - once) + fringe);
    }
    vec3 color = reflectance * s.base_color;
    return Mirrored(color * surroundings(reflect(-v, s.normal)), luminance(reflectance), color / max(once, 1e-3));
}

#endif
