// The BSDF over the whole sphere, for rays: its value, a sampler and the sampler's density. Reflection is that of
// `bsdf.glsl`. Transmission follows Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
#ifndef BSDF_SAMPLING_GLSL
#define BSDF_SAMPLING_GLSL

#include "lib/bsdf.glsl"

// How light gets through a surface.
const uint BLOCKED = 0;
const uint STRAIGHT = 1; // A smooth, thin wall. That is no lobe: the ray goes on, and so do shadow rays.
const uint THIN = 2;     // A rough one, whose lobe is the mirror image of a reflection's.
const uint ENTERING = 3;
const uint LEAVING = 4;

// With an index of 1, a pair of directions has no half vector.
const float LEAST_SOLID_IOR = 1.01;

// A shading normal that turns from the viewer is bent back to this cosine.
const float LEAST_VIEW_COSINE = 0.01;
const float LEAST_MIRRORED_COSINE = 0.05;

// What lies behind a transmissive surface.
struct Body {
    float ior;
    bool is_solid;
    bool is_viewer_inside;
    float ior_spread; // From red to green, and from green to blue.
};

struct Bsdf {
    Response r;
    uint passage;
    vec3 transmitted; // The share of the light from behind that gets through.
    float eta;        // The far side's index over the near side's.
    float passage_alpha;
    // Each lobe's chance: diffuse, sheen, specular and clearcoat; then the two behind. They add up to 1, or 0.
    vec4 chances;
    float translucent_chance;
    float passage_chance;
};

vec3 bent_towards(vec3 normal, vec3 v) {
    float cosine = dot(normal, v);
    return cosine >= LEAST_VIEW_COSINE ? normal : safe_normalize(normal + v * (LEAST_VIEW_COSINE - cosine));
}

// A normal that would mirror the viewer into the triangle leaves a black fringe, so it is bent until the reflection
// gets out (Keller et al., "The Iray Light Transport Simulation and Rendering System", 2017).
vec3 reflecting_outwards(vec3 normal, vec3 geometric_normal, vec3 v) {
    vec3 mirrored = reflect(-v, normal);
    float lack = min(LEAST_MIRRORED_COSINE, 0.9 * dot(geometric_normal, v)) - dot(geometric_normal, mirrored);
    return lack > 0.0 ? safe_normalize(v + safe_normalize(mirrored + geometric_normal * lack)) : normal;
}

float coat_alpha(const Surface s) {
    return square(max(s.clearcoat_roughness, LEAST_ROUGHNESS));
}

Bsdf prepare_bsdf(inout Surface s, const Body body, vec3 v) {
    s.normal = bent_towards(s.normal, v);
    // A dielectric's light is mostly diffuse, which needs the true normal.
    s.normal = safe_normalize(mix(s.normal, reflecting_outwards(s.normal, s.geometric_normal, v), s.metallic));
    s.clearcoat_normal = reflecting_outwards(bent_towards(s.clearcoat_normal, v), s.geometric_normal, v);
    Bsdf b;
    Response r = b.r = respond(s, v);
    float blur = body.is_solid ? s.roughness : roughness_through(s, body.ior);
    b.passage = s.transmission == 0.0    ? BLOCKED
              : body.is_solid            ? (body.is_viewer_inside ? LEAVING : ENTERING)
              : blur <= ROUGHEST_PANE    ? STRAIGHT
                                         : THIN;
    b.passage_alpha = square(max(blur, LEAST_ROUGHNESS));
    b.eta = max(body.ior, LEAST_SOLID_IOR);
    b.eta = b.passage == LEAVING ? 1.0 / b.eta : b.passage == ENTERING ? b.eta : 1.0;

    float under_layers = r.under_sheen * r.under_coat;
    float entering = entering_share(s, r) * under_layers;
    // A solid has two faces, and tints once.
    vec3 tint = body.is_solid ? sqrt(s.base_color) : s.base_color;
    b.transmitted = b.passage == LEAVING ? tint : tint * (1.0 - s.metallic) * s.transmission * entering;

    b.chances = vec4(max_of(r.matte) * entering, (1.0 - r.under_sheen) * r.under_coat,
                     max_of(specular_albedo(r)) * under_layers, 1.0 - r.under_coat);
    // A faint lobe can mirror a bright light, so it gets more than its share.
    b.chances = b.passage == LEAVING ? vec4(0.0) : sqrt(max(b.chances, 0.0));
    b.passage_chance = b.passage == LEAVING ? 1.0 : b.passage > STRAIGHT ? sqrt(max(max_of(b.transmitted), 0.0)) : 0.0;
    b.translucent_chance = b.passage == LEAVING ? 0.0 : sqrt(max(max_of(r.translucent) * entering, 0.0));
    float sum = max(dot(b.chances, vec4(1.0)) + b.translucent_chance + b.passage_chance, 1e-20);
    b.translucent_chance /= sum;
    b.chances /= sum;
    b.passage_chance /= sum;
    return b;
}

// Of the half vectors that `v` sees, over 4 (v.h). That is the density of the directions that they reflect it into.
float visible_density(vec3 n, vec3 v, vec3 h, float alpha) {
    float n_dot_v = facing(n, v);
    float masking = n_dot_v + sqrt(mix(square(n_dot_v), 1.0, alpha * alpha));
    return dot(n, h) > 0.0 ? ggx_distribution(dot(n, h), alpha) / (2.0 * masking) : 0.0;
}

float stretched_density(const Surface s, const Response r, vec3 h) {
    mat3 axes = grain_axes(s);
    vec2 alphas = vec2(r.grain_alpha, r.alpha);
    float masking = r.n_dot_v + length(vec3(r.v * mat2x3(axes) * alphas, r.n_dot_v));
    return dot(s.normal, h) > 0.0 ? stretched_ggx_distribution(h * axes, alphas) / (2.0 * masking) : 0.0;
}

vec3 sample_half_vector(vec2 pair, mat3 axes, vec3 v, vec2 alphas) {
    return axes * sample_visible(pair, v * axes, alphas);
}

// The share that a passage's microfacet reflects. From outside, the specular lobe has taken that already.
float passage_reflectance(const Surface s, const Bsdf b, float v_dot_h) {
    float outer_cosine_squared = 1.0 - (1.0 - square(v_dot_h)) / square(b.eta);
    return b.passage == ENTERING                            ? 0.0
         : b.passage == THIN || outer_cosine_squared <= 0.0 ? 1.0
         : mix(max_of(s.dielectric_f0), s.dielectric_f90, schlick_weight(sqrt(outer_cosine_squared)));
}

float reflected_density(const Surface s, const Bsdf b, vec3 l) {
    vec3 h = safe_normalize(l + b.r.v);
    return visible_density(s.normal, b.r.v, h, b.passage_alpha) * passage_reflectance(s, b, dot(b.r.v, h));
}

float refracted_density(const Surface s, const Bsdf b, vec3 l) {
    vec3 h = safe_normalize(b.r.v + b.eta * l) * (b.eta > 1.0 ? -1.0 : 1.0);
    float v_dot_h = dot(b.r.v, h);
    float l_dot_h = dot(l, h);
    float spread = -4.0 * v_dot_h * l_dot_h * square(b.eta) / max(square(v_dot_h + b.eta * l_dot_h), 1e-12);
    float density = visible_density(s.normal, b.r.v, h, b.passage_alpha) * (1.0 - passage_reflectance(s, b, v_dot_h));
    return v_dot_h > 0.0 && l_dot_h < 0.0 ? density * spread : 0.0;
}

// Light that a microfacet sends to the wrong side would meet another. Folding it back stands in for that, so a passage
// loses no light, and its value is its density.
float passage_density(const Surface s, const Bsdf b, vec3 l) {
    bool is_behind = dot(s.normal, l) < 0.0;
    bool is_passed = b.passage > STRAIGHT && (is_behind || b.passage == LEAVING);
    vec3 folded = reflect(l, s.normal);
    return !is_passed                     ? 0.0
         : is_behind && b.passage != THIN ? refracted_density(s, b, l) + refracted_density(s, b, folded)
                                          : reflected_density(s, b, l) + reflected_density(s, b, folded);
}

vec3 sample_passage(const Surface s, const Bsdf b, vec3 h, float choice) {
    bool is_reflected = choice < passage_reflectance(s, b, dot(b.r.v, h));
    vec3 l = is_reflected ? reflect(-b.r.v, h) : refract(-b.r.v, h, 1.0 / b.eta);
    bool ends_behind = !is_reflected || b.passage == THIN;
    return (dot(s.normal, l) < 0.0) == ends_behind ? l : reflect(l, s.normal);
}

// The BSDF times the cosine. Under a punctual light the diffuse lobe is glTF's, which gains a little light at grazing
// angles. Under all other light it gets what the specular lobe leaves, and gains none. `shade()` does the same.
vec3 bsdf_value(const Surface s, const Bsdf b, vec3 l, bool is_punctual) {
    bool is_behind = dot(s.geometric_normal, l) < 0.0;
    vec3 reflected = is_behind || b.passage == LEAVING ? vec3(0.0) : microfacet(s, b.r, l, is_punctual);
    // Radiance is denser in the denser medium. What a shading normal sends to the triangle's other side is kept.
    vec3 share = is_behind ? b.transmitted / square(b.eta) : b.passage == LEAVING ? vec3(1.0) : b.transmitted;
    if (s.diffuse_transmission > 0.0 && is_behind && b.passage != LEAVING) {
        reflected = translucent_share(s, b.r) * saturate(-dot(s.normal, l)) / PI;
    }
    return reflected + share * passage_density(s, b, l);
}

// Of `sample_bsdf`, per steradian.
float bsdf_density(const Surface s, const Bsdf b, vec3 l) {
    vec3 h = safe_normalize(l + b.r.v);
    float n_dot_l = dot(s.normal, l);
    vec4 densities = vec4(max(n_dot_l, 0.0) / PI, n_dot_l > 0.0 ? 1.0 / TAU : 0.0,
                          s.anisotropy > 0.0 ? stretched_density(s, b.r, h)
                                             : visible_density(s.normal, b.r.v, h, b.r.alpha),
                          s.clearcoat > 0.0 ? visible_density(s.clearcoat_normal, b.r.v, h, coat_alpha(s)) : 0.0);
    return dot(b.chances, densities) + b.translucent_chance * max(-n_dot_l, 0.0) / PI
         + b.passage_chance * passage_density(s, b, l);
}

// `choice` picks a lobe, and `pair` a direction in it.
vec3 sample_bsdf(const Surface s, const Bsdf b, float choice, vec2 pair) {
    float past_diffuse = b.translucent_chance + b.chances.x;
    float past_sheen = past_diffuse + b.chances.y;
    float past_specular = past_sheen + b.chances.z;
    float past_coat = past_specular + b.chances.w;
    if (choice < past_sheen) {
        // Sheen is brightest at the horizon, so it is sampled evenly.
        float cosine = choice < past_diffuse ? sqrt(1.0 - pair.x) : 1.0 - pair.x;
        cosine = choice < b.translucent_chance ? -cosine : cosine;
        return basis_around(s.normal) * vec3(sqrt(saturate(1.0 - square(cosine))) * on_circle(pair.y), cosine);
    }
    bool is_passage = choice >= past_coat && b.passage_chance > 0.0;
    bool is_coat = choice >= past_specular && !is_passage && s.clearcoat > 0.0;
    mat3 axes = s.anisotropy > 0.0 && !is_coat ? grain_axes(s) : basis_around(is_coat ? s.clearcoat_normal : s.normal);
    vec2 alphas = is_passage ? vec2(b.passage_alpha) : is_coat ? vec2(coat_alpha(s)) : vec2(b.r.grain_alpha, b.r.alpha);
    vec3 h = sample_half_vector(pair, axes, b.r.v, alphas);
    return safe_normalize(is_passage ? sample_passage(s, b, h, min((choice - past_coat) / b.passage_chance, 0.9999999))
                                     : reflect(-b.r.v, h));
}

#endif
