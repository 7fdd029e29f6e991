// How a surface scatters light, in any stage. What one bounce loses between microfacets is put back as in Turquin,
// "Practical Multiple Scattering Compensation for Microfacet Models", 2019.
#ifndef BSDF_GLSL
#define BSDF_GLSL

#include "lib/ambient.glsl"
#include "lib/brdf.glsl"
#include "lib/surface_properties.glsl"

const float BRDF_TABLE_SIZE = 32.0;

// With anisotropy the table has a layer for each of so many azimuths at each of so many strengths.
const uint GRAIN_STEPS = 8;

// A thin wall this rough spreads light by half a degree. No path would find the sun through so narrow a lobe.
const float ROUGHEST_PANE = 0.1;

// What does not change from one light to the next.
struct Response {
    vec3 v;
    float n_dot_v;
    float alpha;
    float grain_alpha; // Along the grain.
    vec3 diffuse;      // What enters, to be scattered or transmitted.
    vec3 matte;        // The albedos of the two diffuse lobes.
    vec3 translucent;
    vec3 f0;
    float f90;
    vec3 table;        // The weights of f0 and f90 in the specular albedo, and the sheen's albedo.
    vec3 compensation; // For multiple scattering.
    float under_sheen; // The shares that the layers above let through.
    float under_coat;
};

vec3 look_up(float n_dot_v, float roughness, float layer) {
    vec2 texel = vec2(sqrt(n_dot_v), roughness) * (BRDF_TABLE_SIZE - 1.0) + 0.5;
    return textureLod(sampler2DArray(brdf_table, bilinear), vec3(texel / BRDF_TABLE_SIZE, layer), 0.0).rgb;
}

vec3 look_up(float n_dot_v, float roughness) {
    return look_up(n_dot_v, roughness, 0.0);
}

float facing(vec3 normal, vec3 direction) {
    return clamp(dot(normal, direction), 1e-4, 1.0);
}

// X lies along the grain, and Z along the normal.
mat3 grain_axes(const Surface s) {
    vec3 across = cross(s.normal, s.grain);
    across = dot(across, across) > 1e-12 ? normalize(across) : basis_around(s.normal)[1];
    return mat3(cross(across, s.normal), across, s.normal);
}

vec3 stretched_table(const Surface s, const Response r) {
    vec2 across = r.v * mat2x3(grain_axes(s));
    float azimuth = sqrt(abs(across.x) / max(length(across), 1e-9));
    vec2 place = vec2(azimuth, s.anisotropy) * float(GRAIN_STEPS - 1);
    vec2 first = min(floor(place), float(GRAIN_STEPS - 2));
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; corner++) {
        vec2 at = first + vec2(corner & 1, corner >> 1);
        vec2 shares = 1.0 - abs(place - at);
        sum += shares.x * shares.y * look_up(r.n_dot_v, s.roughness, at.x + at.y * float(GRAIN_STEPS));
    }
    return sum;
}

// `v` points to the viewer.
Response respond(const Surface s, vec3 v) {
    Response r;
    r.v = v;
    r.n_dot_v = facing(s.normal, r.v);
    r.alpha = square(max(s.roughness, LEAST_ROUGHNESS));
    r.diffuse = s.base_color * (1.0 - s.metallic);
    r.grain_alpha = mix(r.alpha, 1.0, square(s.anisotropy));
    r.matte = r.diffuse * (1.0 - s.transmission) * (1.0 - s.diffuse_transmission);
    float passed = (1.0 - s.metallic) * (1.0 - s.transmission) * s.diffuse_transmission;
    r.translucent = s.diffuse_transmission_color * passed;
    r.f0 = mix(s.dielectric_f0, s.base_color + s.film_shift, s.metallic);
    r.f90 = mix(s.dielectric_f90, 1.0, s.metallic);
    r.table = look_up(r.n_dot_v, s.roughness);
    if (s.anisotropy > 0.0) {
        r.table = stretched_table(s, r);
    }
    r.compensation = 1.0 + r.f0 * (1.0 / (r.table.x + r.table.y) - 1.0);
    r.under_sheen = 1.0;
    if (max_of(s.sheen_color) > 0.0) {
        r.table.z = look_up(r.n_dot_v, s.sheen_roughness).z;
        r.under_sheen -= max_of(s.sheen_color) * r.table.z;
    }
    r.under_coat = through_clearcoat(s.clearcoat, facing(s.clearcoat_normal, r.v));
    return r;
}

// The share of the light from all around that the specular lobe leaves to what lies under it.
float entering_share(const Surface s, const Response r) {
    return 1.0 - (max_of(s.dielectric_f0) * r.table.x + s.dielectric_f90 * r.table.y);
}

// The share of the light from behind that gets through.
vec3 passing_share(const Surface s, const Response r) {
    return r.diffuse * entering_share(s, r) * s.transmission * r.under_sheen * r.under_coat;
}

// Roughness scatters nothing when the index matches the air's.
float roughness_through(const Surface s, float ior) {
    return s.roughness * saturate(2.0 * ior - 2.0);
}

vec3 specular_albedo(const Response r) {
    return (r.f0 * r.table.x + r.f90 * r.table.y) * r.compensation;
}

float ggx_lobe(vec3 n, vec3 l, vec3 v, vec3 h, float alpha) {
    return ggx_distribution(dot(n, h), alpha) * ggx_visibility(saturate(dot(n, l)), facing(n, v), alpha);
}

float specular_lobe(const Surface s, const Response r, vec3 l, vec3 h) {
    if (s.anisotropy == 0.0) {
        return ggx_lobe(s.normal, l, r.v, h, r.alpha);
    }
    mat2x3 axes = mat2x3(grain_axes(s));
    vec2 alphas = vec2(r.grain_alpha, r.alpha);
    return stretched_ggx_distribution(vec3(h * axes, dot(h, s.normal)), alphas)
         * stretched_ggx_visibility(vec3(l * axes, saturate(dot(l, s.normal))), vec3(r.v * axes, r.n_dot_v), alphas);
}

// The share of the light from behind that comes out diffusely.
vec3 translucent_share(const Surface s, const Response r) {
    return r.translucent * entering_share(s, r) * r.under_sheen * r.under_coat;
}

// Phong's model (1975), scaled to keep energy (Lafortune and Willems, 1994).
vec3 phong(const Surface s, vec3 l, vec3 v) {
    float lobe = pow(max(dot(reflect(-l, s.normal), v), 1e-12), s.shininess) * (s.shininess + 2.0) / TAU;
    return (s.base_color / PI + s.dielectric_f0 * lobe) * saturate(dot(s.normal, l));
}

vec3 microfacet(const Surface s, const Response r, vec3 l, bool is_punctual) {
    vec3 h = safe_normalize(l + r.v);
    float n_dot_l = saturate(dot(s.normal, l));
    float grazing = schlick_weight(dot(r.v, h));
    float entering = is_punctual ? 1.0 - mix(max_of(s.dielectric_f0), s.dielectric_f90, grazing) : entering_share(s, r);
    vec3 specular = mix(r.f0, vec3(r.f90), grazing) * r.compensation * specular_lobe(s, r, l, h);
    vec3 result = r.matte * (entering / PI) + specular;
    if (max_of(s.sheen_color) > 0.0) {
        float lobe = sheen_lobe(dot(s.normal, h), n_dot_l, r.n_dot_v, s.sheen_roughness);
        result = result * r.under_sheen + s.sheen_color * lobe;
    }
    result *= n_dot_l;
    if (s.clearcoat > 0.0) {
        float lobe = ggx_lobe(s.clearcoat_normal, l, r.v, h, square(max(s.clearcoat_roughness, LEAST_ROUGHNESS)));
        result = mix(vec3(lobe * saturate(dot(s.clearcoat_normal, l))), result, r.under_coat);
    }
    return result;
}

// The mirror image of a reflection's lobe, as in KHR_materials_transmission.
vec3 from_behind(const Surface s, const Response r, vec3 l) {
    vec3 mirrored = reflect(l, s.normal);
    float lobe = ggx_lobe(s.normal, mirrored, r.v, safe_normalize(mirrored + r.v), square(s.transmission_roughness));
    vec3 table = look_up(r.n_dot_v, s.transmission_roughness);
    return passing_share(s, r) * lobe * saturate(dot(s.normal, mirrored)) / (table.x + table.y);
}

float past_bumps(const Surface s, vec3 l) {
#ifdef HORIZON_GLSL
    return (FEATURES & HORIZONS) != 0 ? above_horizon(s, l) : 1.0;
#else
    return 1.0;
#endif
}

// The BSDF times the cosine, for a punctual light from `l`. `bsdf_sampling.glsl` has the rest that rays need.
vec3 evaluate_bsdf(const Surface s, const Response r, vec3 l) {
    vec3 result = s.is_particle ? s.base_color / (4.0 * PI)
                                : s.shininess > 0.0 ? phong(s, l, r.v) : microfacet(s, r, l, true);
    result *= past_bumps(s, l);
    if (s.diffuse_transmission > 0.0) {
        result += translucent_share(s, r) * saturate(-dot(s.normal, l)) / PI;
    }
    return s.transmission_roughness > ROUGHEST_PANE ? result + from_behind(s, r, l) : result;
}

#endif
