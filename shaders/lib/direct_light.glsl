// The light that a surface sends to its viewer from one light, without shadows. Area lights follow Heitz et al.,
// "Real-Time Polygonal-Light Shading with Linearly Transformed Cosines", 2016. `examples/fit_ltc.rs` makes their table.
#ifndef DIRECT_LIGHT_GLSL
#define DIRECT_LIGHT_GLSL

#include "lib/bsdf.glsl"
#include "lib/light_shape.glsl"

const float LTC_TABLE_SIZE = 32.0;

// A disc counts as the octagon of the same area. That has its corners this far out, and crosses the circle this many
// turns from each.
const float OCTAGON_RADIUS = 1.05391;
const float OCTAGON_CROSSING = 0.02591;

// Lambert's formula for one edge. It takes the edge itself and not its end, which a small light would lose in rounding.
float edge_integral(vec3 start, vec3 edge) {
    vec3 across = cross(start, edge);
    float sine = max(length(across), 1e-30);
    return across.z * atan(sine, dot(start, start + edge)) / sine;
}

// The share of a cosine lobe about +Z that the face fills, once `to_lobe` has transformed it.
float form_factor(mat3 to_lobe, const Face face) {
    vec3 center = to_lobe * face.center;
    mat2x3 sides = to_lobe * face.sides;
    vec2 corner = vec2(1.0);
    mat2 turn = mat2(0.0, 1.0, -1.0, 0.0);
    if (face.is_round) {
        // The octagon turns until it crosses the circle towards the lobe's axis, so even a mirror shows no corners.
        vec2 axis = vec2(cross(sides[1], center).z, cross(center, sides[0]).z);
        axis = max(abs(axis.x), abs(axis.y)) > 1e-18 ? normalize(axis) : vec2(1.0, 0.0);
        corner = OCTAGON_RADIUS * mat2(axis, -axis.y, axis.x) * on_circle(OCTAGON_CROSSING);
        turn = sqrt(0.5) * mat2(1.0, 1.0, -1.0, 1.0);
    }
    float sum = 0.0;
    // Where its outline dips under the horizon, and where it comes up again.
    vec3 dips = vec3(0.0);
    vec3 rises = vec3(0.0);
    for (uint edge = 0; edge < (face.is_round ? 8 : 4); edge++) {
        vec3 start = sides * corner;
        corner = turn * corner;
        vec3 end = sides * corner;
        bvec2 is_above = greaterThan(center.z + vec2(start.z, end.z), vec2(0.0));
        if (is_above.x != is_above.y) {
            vec3 crossing = mix(start, end, saturate((center.z + start.z) / (start.z - end.z)));
            dips = is_above.x ? crossing : dips;
            rises = is_above.y ? crossing : rises;
            start = is_above.x ? start : crossing;
            end = is_above.y ? end : crossing;
        }
        sum += any(is_above) ? edge_integral(center + start, end - start) : 0.0;
    }
    return saturate(abs(sum + edge_integral(center + dips, rises - dips)) / TAU);
}

// What turns a GGX lobe into a cosine lobe about +Z. The table has its widths along and across the plane of incidence,
// its skew, and its angle from the mirror direction. Each is scaled by alpha, so that they interpolate well.
mat3 cosine_from_ggx(vec3 n, vec3 v, float roughness) {
    float cosine = facing(n, v);
    vec2 texel = vec2(sqrt(cosine), roughness) * (LTC_TABLE_SIZE - 1.0) + 0.5;
    vec4 fit = textureLod(sampler2D(ltc_table, bilinear), texel / LTC_TABLE_SIZE, 0.0);
    float alpha = square(max(roughness, LEAST_ROUGHNESS));
    vec3 sideways = cross(n, v);
    float sine = length(sideways);
    vec3 across = sine > 1e-6 ? sideways / sine : basis_around(n)[0];
    vec3 mirrored = n * cosine - cross(across, n) * sine;
    vec3 axis = mirrored * cos(fit.w * alpha) + cross(across, mirrored) * sin(fit.w * alpha);
    vec3 along = cross(across, axis);
    return transpose(mat3(along / fit.x, across / fit.y, axis * alpha + along * fit.z));
}

// A stretched lobe is a round one, drawn out the way that a reflection goes as its normal tilts along the grain.
mat3 cosine_from_specular(const Surface s, const Response r) {
    mat3 to_lobe = cosine_from_ggx(s.normal, r.v, s.roughness);
    if (s.anisotropy == 0.0) {
        return to_lobe;
    }
    vec3 grain = grain_axes(s)[0];
    vec3 along = safe_normalize(r.n_dot_v * grain + dot(r.v, grain) * s.normal);
    return to_lobe * (mat3(1.0) + (r.alpha / r.grain_alpha - 1.0) * outerProduct(along, along));
}

vec3 from_area_light(const Surface s, const Response r, uint light) {
    Face face = face_of(light, s.position);
    if (height_over(face) <= 0.0) {
        return vec3(0.0);
    }
    float matte = form_factor(transpose(basis_around(s.normal)), face);
    vec3 result = r.matte * entering_share(s, r) * matte;
    if (matte > 0.0) {
        result += specular_albedo(r) * form_factor(cosine_from_specular(s, r), face);
    }
    result = result * r.under_sheen + s.sheen_color * r.table.z * matte;
    if (s.clearcoat > 0.0) {
        float coat = form_factor(cosine_from_ggx(s.clearcoat_normal, r.v, s.clearcoat_roughness), face);
        result = mix(vec3(coat), result, r.under_coat);
    }
    if (s.transmission_roughness > ROUGHEST_PANE) {
        mat3 mirror = mat3(1.0) - 2.0 * outerProduct(s.normal, s.normal);
        float lobe = form_factor(cosine_from_ggx(s.normal, r.v, s.transmission_roughness) * mirror, face);
        result += passing_share(s, r) * lobe;
    }
    if (s.diffuse_transmission > 0.0) {
        result += translucent_share(s, r) * form_factor(transpose(basis_around(-s.normal)), face);
    }
    return result * radiance_at(light, s.position);
}

// `is_shadowed` says that the light is before `shadowed_end()`. `l` points to its middle.
vec3 unshadowed(const Surface s, const Response r, uint light, bool is_shadowed, out vec3 l) {
    vec3 amount = is_shadowed ? arriving(light, s.position, l)
                              : lights[light].intensity * falloff(light, s.position, l);
    if (is_area(light) && !s.is_particle) {
        return max_of(amount) > 0.0 ? from_area_light(s, r, light) * past_bumps(s, l) : vec3(0.0);
    }
    return amount * evaluate_bsdf(s, r, l);
}

#endif
