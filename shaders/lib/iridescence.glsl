// The reflectance of a thin film over a base: Belcour and Barla, "A Practical Extension to Microfacet Theory for the
// Modeling of Varying Iridescence", 2017, with the simplifications of KHR_materials_iridescence.
#ifndef IRIDESCENCE_GLSL
#define IRIDESCENCE_GLSL

#include "lib/brdf.glsl"

// The paper's four Gaussians over wave number, in 1/nm: two for the eye's X, and one each for Y and Z.
const vec4 GAUSSIAN_AREAS = vec4(0.8466, 0.1539, 1.0002, 1.0011);
const vec4 GAUSSIAN_MEANS = vec4(1.6810e-3, 2.2399e-3, 1.7953e-3, 2.2084e-3);
const vec4 GAUSSIAN_VARIANCES = vec4(4.3278e-9, 4.5282e-9, 9.3046e-9, 6.6121e-9);
const mat3 RGB_FROM_XYZ = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);

// In nanometres. A thinner film fades into the air.
const float THINNEST_FILM = 0.03;

// The colour of cos(2 pi detour / wavelength).
vec3 fringe(float detour) {
    float phase = TAU * detour;
    vec4 sums = GAUSSIAN_AREAS * cos(GAUSSIAN_MEANS * phase) * exp(-GAUSSIAN_VARIANCES * square(phase));
    return RGB_FROM_XYZ * vec3(sums.x + sums.y, sums.zw);
}

// Airy's sum, to the second order. Amplitudes change their sign where light meets a denser medium.
vec3 film_reflectance(float film_ior, float nanometres, vec3 base_f0, float cosine) {
    float ior = mix(1.0, film_ior, smoothstep(0.0, THINNEST_FILM, nanometres));
    float cosine_inside = sqrt(saturate(1.0 - (1.0 - square(cosine)) / square(ior)));
    vec3 base_amplitude = sqrt(min(base_f0, 0.9999));
    vec3 base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    vec3 amplitude = (base_ior - ior) / (base_ior + ior);
    float top = min(mix(square((ior - 1.0) / (ior + 1.0)), 1.0, schlick_weight(cosine)), 0.9999);
    vec3 bottom = mix(amplitude * amplitude, vec3(1.0), schlick_weight(cosine_inside));
    vec3 from_below = square(1.0 - top) * bottom / (1.0 - top * bottom);
    vec3 round_trip = sqrt(top * bottom) * mix(vec3(1.0), vec3(-1.0), greaterThan(amplitude, vec3(0.0)));
    float detour = 2.0 * ior * nanometres * cosine_inside;
    vec3 fringes = round_trip * (fringe(detour) + round_trip * fringe(2.0 * detour));
    return clamp(top + from_below + 2.0 * (from_below - (1.0 - top)) * fringes, 0.0, 1.0);
}

// The f0 for which Schlick's curve gives the film's reflectance at this angle, so that all lobes and tables still hold.
vec3 f0_under_film(float film_ior, float nanometres, vec3 base_f0, float cosine) {
    float grazing = min(schlick_weight(cosine), 0.999);
    return clamp((film_reflectance(film_ior, nanometres, base_f0, cosine) - grazing) / (1.0 - grazing), 0.0, 1.0);
}

#endif
