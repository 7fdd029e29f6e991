// shade(): the light that leaves a surface, for deferred and forward passes alike.
// Image-based light is the split sum of Karis, "Real Shading in Unreal Engine 4", 2013. What one bounce loses between
// microfacets is put back as in Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019.
#ifndef SHADE_GLSL
#define SHADE_GLSL

#include "lib/ambient.glsl"
#include "lib/brdf.glsl"
#include "lib/shadows.glsl"
#include "lib/surface_properties.glsl"
#include "lib/water.glsl"

const float BRDF_TABLE_SIZE = 32.0;

// In metres.
const float SUN_DISTANCE = 1e11;

// What does not change from one light to the next.
struct Response {
    vec3 v;
    float n_dot_v;
    float alpha;
    vec3 diffuse;
    vec3 f0;
    float f90;
    vec3 table;        // The weights of f0 and f90 in the specular albedo, and the sheen's albedo.
    vec3 compensation; // For multiple scattering.
    float under_sheen; // The shares that the layers above let through.
    float under_coat;
    bool is_wet;
    Pool pool;
};

vec3 look_up(float n_dot_v, float roughness) {
    vec2 texel = vec2(sqrt(n_dot_v), roughness) * (BRDF_TABLE_SIZE - 1.0) + 0.5;
    return textureLod(brdf_table, texel / BRDF_TABLE_SIZE, 0.0).rgb;
}

float facing(vec3 normal, vec3 direction) {
    return clamp(dot(normal, direction), 1e-4, 1.0);
}

Response respond(Surface s) {
    Response r;
    r.v = to_viewer(s.position);
    r.n_dot_v = facing(s.normal, r.v);
    r.alpha = square(max(s.roughness, LEAST_ROUGHNESS));
    r.diffuse = s.base_color * (1.0 - s.metallic);
    r.f0 = mix(s.dielectric_f0, s.base_color, s.metallic);
    r.f90 = mix(s.dielectric_f90, 1.0, s.metallic);
    r.table = look_up(r.n_dot_v, s.roughness);
    r.compensation = 1.0 + r.f0 * (1.0 / (r.table.x + r.table.y) - 1.0);
    r.under_sheen = 1.0;
    if (max_of(s.sheen_color) > 0.0) {
        r.table.z = look_up(r.n_dot_v, s.sheen_roughness).z;
        r.under_sheen -= max_of(s.sheen_color) * r.table.z;
    }
    r.is_wet = false;
    r.under_coat = through_clearcoat(s.clearcoat, facing(s.clearcoat_normal, r.v));
    return r;
}

float ggx_lobe(vec3 n, vec3 l, vec3 v, vec3 h, float alpha) {
    return ggx_distribution(dot(n, h), alpha) * ggx_visibility(saturate(dot(n, l)), facing(n, v), alpha);
}

// Phong's model (1975), scaled to keep energy (Lafortune and Willems, 1994).
vec3 phong(Surface s, vec3 l, vec3 v) {
    float lobe = pow(max(dot(reflect(-l, s.normal), v), 1e-12), s.shininess) * (s.shininess + 2.0) / TAU;
    return (s.base_color / PI + s.dielectric_f0 * lobe) * saturate(dot(s.normal, l));
}

vec3 microfacet(Surface s, Response r, vec3 l) {
    vec3 h = safe_normalize(l + r.v);
    float n_dot_l = saturate(dot(s.normal, l));
    float grazing = schlick_weight(dot(r.v, h));
    float entering = 1.0 - mix(max_of(s.dielectric_f0), s.dielectric_f90, grazing);
    vec3 specular = mix(r.f0, vec3(r.f90), grazing) * r.compensation * ggx_lobe(s.normal, l, r.v, h, r.alpha);
    vec3 result = r.diffuse * (entering * (1.0 - s.transmission) / PI) + specular;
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

// The BRDF times the cosine, for light from `l`.
vec3 reflected(Surface s, Response r, vec3 l) {
    vec3 result = s.is_particle ? s.base_color / (4.0 * PI)
                                : s.shininess > 0.0 ? phong(s, l, r.v) : microfacet(s, r, l);
#ifdef HORIZON_GLSL
    result *= HAS_HORIZONS ? above_horizon(s, l) : 1.0;
#endif
    return result;
}

vec3 through_water(Surface s, Response r, vec3 l, float reach) {
    float footprint = view.pixel_angle * length(s.position) * inversesqrt(facing(s.geometric_normal, r.v));
    return light_in_water(r.pool, s.position, l, reach, footprint);
}

vec3 local_light(Surface s, Response r, uint light) {
    vec3 l;
    float amount = falloff(light, s.position, l);
    vec3 result = lights[light].intensity * amount * reflected(s, r, l);
    return r.is_wet ? result * through_water(s, r, l, distance(lights[light].position, s.position)) : result;
}

vec3 direct_light(Surface s, Response r) {
    vec3 sum = vec3(0.0);
    for (uint light = 0; light < shadowed_end(); light++) {
        vec3 l;
        vec3 amount = arriving(light, s.position, l) * reflected(s, r, l);
        if (max_of(amount) > 0.0) {
            if (r.is_wet) {
                float reach = is_directional(light) ? SUN_DISTANCE : distance(lights[light].position, s.position);
                amount *= through_water(s, r, l, reach);
            }
            sum += amount * visibility(light, s.polygon_position, s.geometric_normal, l, s.has_levels);
        }
    }
    for (uint light = shadowed_end(); light < unclustered_end(); light++) {
        sum += local_light(s, r, light);
    }
    uvec2 cluster = cluster_at(s.position);
    for (uint entry = 0; HAS_CLUSTERS && entry < cluster.y; entry++) {
        sum += local_light(s, r, light_in(cluster, entry));
    }
    return sum;
}

vec3 reflection(vec3 n, vec3 v, float roughness) {
    // A rough lobe leans from the mirror direction towards the normal.
    vec3 direction = mix(reflect(-v, n), n, square(roughness * roughness));
    return textureLod(reflections, direction, sqrt(roughness) * ambient.last_level).rgb;
}

// The environment, and what a transmissive surface lets through.
vec3 indirect_light(Surface s, Response r) {
    float entering = 1.0 - (max_of(s.dielectric_f0) * r.table.x + s.dielectric_f90 * r.table.y);
    vec3 transmitted = r.diffuse * entering * s.transmission * s.transmitted * r.under_sheen * r.under_coat;
    if (!HAS_ENVIRONMENT) {
        return transmitted;
    }
    vec3 around = textureLod(irradiance, s.normal, 0.0).rgb;
    vec3 specular_albedo = (r.f0 * r.table.x + r.f90 * r.table.y) * r.compensation;
    vec3 result = r.diffuse * entering * (1.0 - s.transmission) * around
                + specular_albedo * reflection(s.normal, r.v, s.roughness);
    result = result * r.under_sheen + s.sheen_color * r.table.z * around;
    if (s.clearcoat > 0.0) {
        result = mix(reflection(s.clearcoat_normal, r.v, s.clearcoat_roughness), result, r.under_coat);
    }
    if (r.is_wet) {
        result *= exp(-r.pool.absorption * (r.pool.top.y - s.position.y));
    }
    return result * s.occlusion * screen_occlusion() * ambient.intensity + transmitted;
}

// The water's own surface is not in it, and so may not be wet.
vec3 shade(Surface s, bool may_be_wet) {
    Response r = respond(s);
    r.is_wet = HAS_WATER && may_be_wet && find_pool(s.position, 0.0, r.pool);
    vec3 radiance = direct_light(s, r) + indirect_light(s, r);
    if (HAS_WATER && may_be_wet) {
        // What shows through has crossed the water already.
        radiance = mix(seen_from_outside(radiance, s.position), radiance, s.transmission);
    }
    return radiance;
}

// Without emission, which passes add themselves.
vec3 shade(Surface s) {
    return shade(s, true);
}

#endif
