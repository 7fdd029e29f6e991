// shade(): the light that leaves a surface, for deferred and forward passes alike.
// Image-based lighting is the split sum of Karis, "Real Shading in Unreal Engine 4", 2013.
#ifndef SHADE_GLSL
#define SHADE_GLSL

#include "lib/clusters.glsl"
#include "lib/direct_light.glsl"
#include "lib/indirect.glsl"
#include "lib/screen_light.glsl"
#include "lib/water.glsl"

// In metres.
const float SUN_DISTANCE = 1e11;

// The water that a point is in.
struct Wetness {
    bool is_wet;
    Pool pool;
};

vec3 through_water(const Surface s, const Response r, const Wetness water, vec3 l, float reach) {
    float footprint = view.pixel_angle * length(s.position) * inversesqrt(facing(s.geometric_normal, r.v));
    return light_in_water(water.pool, s.position, l, reach, footprint);
}

vec3 light_from(uint light, bool is_shadowed, const Surface s, const Response r, const Wetness water,
                vec3 shared_shadow) {
    vec3 l;
    vec3 amount = unshadowed(s, r, light, is_shadowed, l);
    bool may_cast = is_shadowed || HAS_FURTHER_CASTERS;
    if ((may_cast || HAS_WATER) && max_of(amount) > 0.0) {
        if (water.is_wet) {
            bool is_sun = is_shadowed && is_directional(light);
            float reach = is_sun ? SUN_DISTANCE : distance(light_position(light), s.position);
            amount *= through_water(s, r, water, l, reach);
        }
        amount *= may_cast ? visibility(light, is_shadowed, s, l, shared_shadow) : vec3(1.0);
    }
    return amount;
}

vec3 direct_light(const Surface s, const Response r, const Wetness water) {
    vec3 shared_shadow = shared_visibility();
    vec3 sum = vec3(0.0);
    for (uint light = 0; light < shadowed_end(); light++) {
        sum += light_from(light, true, s, r, water, shared_shadow);
    }
    uvec2 cluster = cluster_at(gl_FragCoord.xy, s.position);
    for (uint place = shadowed_end(); place < unclustered_end() + cluster.y; place++) {
        sum += light_from(light_at(cluster, place), false, s, r, water, shared_shadow);
    }
    return sum;
}

#ifdef MATERIAL_GLSL
const uint GRAIN_TAPS = 12;
const uint SHEEN_TAPS = 12;
const float SHEEN_TAP_ROUGHNESS = 0.5;

// The environment over a stretched lobe: round ones in a row, which sub-frames shift.
vec3 sky_along_grain(const Surface s, const Response r) {
    mat3 axes = grain_axes(s);
    vec3 v = vec3(r.v * mat2x3(axes), r.n_dot_v);
    float stretch = sqrt(max(square(r.grain_alpha) - square(r.alpha), 1e-8));
    float blur = max(s.roughness, sqrt(stretch / float(GRAIN_TAPS)));
    vec4 sum = vec4(0.0);
    for (uint tap = 0; tap < GRAIN_TAPS; tap++) {
        // The slopes of GGX along one axis have this inverse distribution.
        float share = 2.0 * (float(tap) + fract(0.5 + 0.618034 * float(view.sub_frame))) / float(GRAIN_TAPS) - 1.0;
        vec3 h = normalize(vec3(stretch * share, 0.0, sqrt(max(1.0 - share * share, 1e-6))));
        vec3 l = reflect(-v, h);
        float weight = l.z > 0.0 ? l.z * dot(v, h) / h.z * stretched_ggx_visibility(l, v, vec2(stretch, 0.0)) : 0.0;
        sum += vec4(specular_sky(axes * h, r.v, blur), 1.0) * max(weight, 1e-6);
    }
    return sum.rgb / sum.a;
}

// The environment over the sheen's lobe, which lies near the horizon.
vec3 sky_of_sheen(const Surface s, const Response r) {
    mat3 axes = basis_around(s.normal);
    vec4 sum = vec4(0.0);
    for (uint tap = 0; tap < SHEEN_TAPS; tap++) {
        float cosine = square((float(tap) + 0.5) / float(SHEEN_TAPS));
        vec3 l = axes * vec3(sqrt(1.0 - square(cosine)) * on_circle(0.381966 * float(tap + view.sub_frame)), cosine);
        float lobe = sheen_lobe(dot(s.normal, safe_normalize(l + r.v)), cosine, r.n_dot_v, s.sheen_roughness);
        sum += vec4(specular_sky(l, l, SHEEN_TAP_ROUGHNESS), 1.0) * (lobe * cosine * sqrt(cosine) + 1e-9);
    }
    return sum.rgb / sum.a;
}

// Rays leave only the side in view.
vec3 light_behind(const Surface s, float sky) {
    mat3 behind = mat3(-s.normal, -s.normal, -s.normal);
    vec4 light = HAS_PROBES ? light_from_probes(s.position, -s.geometric_normal, behind)[0] : OPEN_SKY;
    return with_sky(light, sky * diffuse_sky(-s.normal));
}
#endif

// Without `has_sky` it is the bounced light alone.
vec3 ambient_light(const Surface s, const Response r, const Wetness water, bool has_sky) {
    if (!HAS_ENVIRONMENT && !HAS_PROBES && GATHER_STRIDE == 0) {
        return vec3(0.0);
    }
    Surroundings found = surroundings_of(s, r.v);
    float sky = float(has_sky);
    vec3 around = with_sky(found.diffuse, sky * diffuse_sky(s.normal)) * found.gain;
    vec3 mirrored = specular_sky(s.normal, r.v, s.roughness);
    vec3 result = r.matte * entering_share(s, r) * around;
#ifdef MATERIAL_GLSL
    around = max_of(s.sheen_color) > 0.0 ? with_sky(found.diffuse, sky * sky_of_sheen(s, r)) : around;
    mirrored = s.anisotropy > 0.0 ? sky_along_grain(s, r) : mirrored;
    result += s.diffuse_transmission > 0.0 ? r.translucent * entering_share(s, r) * light_behind(s, sky) : vec3(0.0);
#endif
    result += specular_albedo(r) * with_sky(found.specular, sky * mirrored);
    result = result * r.under_sheen + s.sheen_color * r.table.z * around;
    if (s.clearcoat > 0.0) {
        vec3 in_coat = with_sky(found.coat, sky * specular_sky(s.clearcoat_normal, r.v, s.clearcoat_roughness));
        result = mix(in_coat, result, r.under_coat);
    }
    if (water.is_wet) {
        result *= exp(-water.pool.absorption * (water.pool.top.y - s.position.y));
    }
    return result * occlusion_left(s.occlusion) * screen_occlusion();
}

// The water's own surface is not in it, and so may not be wet.
vec3 shade(const Surface s, bool may_be_wet) {
    Response r = respond(s, to_viewer(s.position));
    Wetness water;
    water.is_wet = HAS_WATER && may_be_wet && find_pool(s.position, 0.0, water.pool);
    vec3 radiance = direct_light(s, r, water) + ambient_light(s, r, water, true);
    if (HAS_WATER && may_be_wet) {
        // What shows through has crossed the water already, and brings its glow.
        radiance = mix(seen_from_outside(radiance, s.position), radiance, s.transmission);
    }
    return radiance;
}

// Without emission and what shows through, which passes add themselves.
vec3 shade(const Surface s) {
    return shade(s, true);
}

#endif
