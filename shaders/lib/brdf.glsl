// Microfacet terms, as in appendix B of the glTF 2.0 specification. `alpha` is roughness squared.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "lib/math.glsl"

// Any smoother, and a punctual light's highlight would fall between pixels.
const float LEAST_ROUGHNESS = 0.045;
const float LEAST_SHEEN_ROUGHNESS = 0.1;

float ggx_distribution(float n_dot_h, float alpha) {
    return square(alpha / (saturate(1.0 - n_dot_h * n_dot_h) + square(alpha * n_dot_h))) / PI;
}

// Height-correlated Smith masking, divided by 4 (n.l)(n.v) (Heitz 2014).
float ggx_visibility(float n_dot_l, float n_dot_v, float alpha) {
    float a2 = alpha * alpha;
    float towards_light = n_dot_v * sqrt(a2 + (1.0 - a2) * n_dot_l * n_dot_l);
    float towards_viewer = n_dot_l * sqrt(a2 + (1.0 - a2) * n_dot_v * n_dot_v);
    return 0.5 / (towards_light + towards_viewer);
}

// The same two, with other alphas along X and Y. The normal is +Z.
float stretched_ggx_distribution(vec3 h, vec2 alphas) {
    vec3 stretched = vec3(h.xy / alphas, h.z);
    return 1.0 / (PI * alphas.x * alphas.y * square(dot(stretched, stretched)));
}

float stretched_ggx_visibility(vec3 l, vec3 v, vec2 alphas) {
    vec3 stretch = vec3(alphas, 1.0);
    return 0.5 / (v.z * length(l * stretch) + l.z * length(v * stretch));
}

// How far reflectance has gone from f0 to f90.
float schlick_weight(float v_dot_h) {
    float x = saturate(1.0 - v_dot_h);
    return square(x * x) * x;
}

// The share of light that a coat with an index of 1.5 lets through.
float through_clearcoat(float clearcoat, float n_dot_v) {
    return 1.0 - clearcoat * mix(0.04, 1.0, schlick_weight(n_dot_v));
}

// A half vector about +Z, with a density of D(h) (n.h).
vec3 sample_ggx(vec2 random_pair, float alpha) {
    float cos2 = (1.0 - random_pair.x) / (1.0 + (alpha * alpha - 1.0) * random_pair.x);
    float phi = TAU * random_pair.y;
    return vec3(sqrt(saturate(1.0 - cos2)) * vec2(cos(phi), sin(phi)), sqrt(cos2));
}

// A half vector about +Z, among those that `v` sees (Dupuy and Benyoub, 2023).
vec3 sample_visible(vec2 pair, vec3 v, vec2 alphas) {
    vec3 stretch = vec3(alphas, 1.0);
    vec3 seen_from = normalize(v * stretch);
    float z = mix(1.0, -seen_from.z, pair.x);
    vec3 on_cap = vec3(sqrt(saturate(1.0 - z * z)) * on_circle(pair.y), z);
    return normalize((on_cap + seen_from) * stretch);
}

// Fibres that stand up from cloth: Estevez and Kulla's distribution (2017),
// with Neubelt and Pettineo's visibility (2013).
float sheen_lobe(float n_dot_h, float n_dot_l, float n_dot_v, float roughness) {
    float exponent = 1.0 / square(max(roughness, LEAST_SHEEN_ROUGHNESS));
    float distribution = (2.0 + exponent) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), 0.5 * exponent) / TAU;
    return distribution / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

#endif
