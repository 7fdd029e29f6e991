// surface(): the material at a hit, for the G-buffer, cut-outs, forward shading and rays alike. It runs in any stage.
// Include it after the header that makes the hit.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "lib/brdf.glsl"
#include "lib/height.glsl"
#include "lib/iridescence.glsl"
#include "lib/map_reader.glsl"
#include "lib/sea.glsl"
#include "lib/solid.glsl"
#include "lib/surface_properties.glsl"
#include "lib/view.glsl"

// On the ramp of an altitude solid, a cliff takes the colour at this place.
const float CLIFF_PLACE = 0.6;

// As MikkTSpace expects: the interpolated frame is used as it is, and only the result is normalised.
vec3 mapped_normal(vec3 normal, vec4 tangent, bool is_front, vec3 texel, float scale) {
    vec3 local = (2.0 * texel - 1.0) * vec3(scale, scale, 1.0);
    vec3 mapped = safe_normalize(mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal) * local);
    return is_front ? mapped : -mapped;
}

// Carries a gradient from the solid's space onto the surface.
vec3 along_surface(mat2x3 screen_basis, mat2x3 solid_steps, vec3 gradient) {
    return screen_basis * (gradient * solid_steps);
}

mat2x3 map_axes(mat2x3 screen_basis, const TexturePlace at) {
    return uv_gradients(screen_basis, at.dx, at.dy);
}

// Moves the UVs, and for a relief the position too, to where the view meets the height map.
void add_height(inout Surface s, const Material m, inout Uvs uvs, mat2x3 screen_basis, vec3 v) {
    if (HAS(m, PARALLAX | RELIEF)) {
        mat2x3 axes = uv_gradients(screen_basis, uvs.dx.xy, uvs.dy.xy);
        float travelled = sink(TEXTURE_OF(m, MAP_HEIGHT), m, uvs, axes, s.normal, v);
        s.position -= HAS(m, RELIEF) ? v * travelled : vec3(0.0);
    }
    if (HAS(m, HORIZONS)) {
        TexturePlace at = place_in(map_of(m, MAP_HEIGHT), uvs);
        s.height_uv = at.uv;
        s.height_axes = map_axes(screen_basis, at) * FACTOR(m, height_depth);
    }
}

vec3 bumped_normal(vec3 normal, const Hit hit, mat2x3 screen_basis, const Sides sides) {
    Material m = hit.material;
    mat3x4 texels = READ_SIDES(hit, sides, MAP_NORMAL);
    float scale = PARAMETER(m, normal_scale);
    if (HAS(m, TRIPLANAR)) {
        vec3 gradient = triplanar_gradient(texels, scale, sides.weights);
        return bumped(normal, along_surface(screen_basis, hit.solid_steps, gradient));
    }
    if (has_attribute(hit.attributes, TANGENTS)) {
        return mapped_normal(hit.normal, hit.tangent, hit.is_front, texels[0].rgb, scale);
    }
    TexturePlace at = place_in(map_of(m, MAP_NORMAL), UVS_OF(hit, MAP_NORMAL));
    return bumped_by_map(normal, map_axes(screen_basis, at), texels[0].rgb, scale);
}

void add_solid(inout Surface s, const Hit hit, mat2x3 screen_basis) {
    Material m = hit.material;
    float size = FACTOR(m, solid.size);
    // Deformed land takes its colours from where it is now.
    bool is_land = solid_kind(m) == SOLID_KIND_ALTITUDE;
    vec3 p = (is_land ? s.position + view.origin : hit.solid_position) / size;
    mat2x3 steps = (is_land ? hit.position_steps : hit.solid_steps) / size;
    vec4 pattern = solid_pattern(m, p, sqrt(length(steps[0]) * length(steps[1])));
    vec3 gradient = pattern.xyz * FACTOR(m, solid.bump) / size;
    if (is_land) {
        s.normal = bumped(s.normal, gradient);
        s.base_color *= mix(solid_color(m, CLIFF_PLACE + pattern.w), solid_color(m, p.y + pattern.w),
                            smoothstep(0.55, 0.75, s.normal.y));
    } else {
        s.normal = bumped(s.normal, along_surface(screen_basis, hit.solid_steps, gradient));
        s.base_color *= solid_color(m, pattern.w);
    }
}

// The environment sees it as a microfacet surface with a lobe of the same width.
void add_phong(inout Surface s, const Material m, float gloss) {
    s.shininess = FACTOR(m, shininess);
    s.dielectric_f0 = PARAMETER(m, specular_color) * gloss;
    s.dielectric_f90 = max_of(s.dielectric_f0);
    s.roughness = pow(2.0 / (0.25 * s.shininess + 2.0), 0.25);
    s.metallic = 0.0;
}

// Without tangents the grain follows U, and without UVs it is level.
void add_anisotropy(inout Surface s, const Hit hit, mat2x3 screen_basis) {
    Material m = hit.material;
    vec3 texel = HAS_MAP(m, MAP_ANISOTROPY) ? READ_MAP(hit, MAP_ANISOTROPY).rgb : vec3(1.0, 0.5, 1.0);
    vec2 turn = on_circle(PARAMETER(m, anisotropy_rotation) / TAU);
    vec2 local = mat2(turn, -turn.y, turn.x) * (2.0 * texel.xy - 1.0);
    vec3 front = hit.is_front ? s.normal : -s.normal;
    vec4 tangent = hit.tangent;
    if (!has_attribute(hit.attributes, TANGENTS)) {
        vec3 along_v = uv_gradients(screen_basis, hit.uvs[0].dx.xy, hit.uvs[0].dy.xy)[1];
        along_v = has_attribute(hit.attributes, UVS) ? along_v : vec3(0.0, -1.0, 0.0);
        tangent = vec4(safe_normalize(cross(front, along_v)), 1.0);
    }
    s.grain = mat2x3(tangent.xyz, cross(front, tangent.xyz) * tangent.w) * local;
    s.anisotropy = PARAMETER(m, anisotropy) * texel.b;
}

void add_iridescence(inout Surface s, const Hit hit) {
    Material m = hit.material;
    float strength = PARAMETER(m, iridescence) * READ_MAP(hit, MAP_IRIDESCENCE).r;
    float nanometres = mix(PARAMETER(m, iridescence_min_thickness), PARAMETER(m, iridescence_thickness),
                           READ_MAP(hit, MAP_IRIDESCENCE_THICKNESS).g);
    float ior = PARAMETER(m, iridescence_ior);
    float cosine = saturate(dot(s.normal, hit.to_viewer));
    s.film_shift = strength * (f0_under_film(ior, nanometres, s.base_color, cosine) - s.base_color);
    s.dielectric_f0 = mix(s.dielectric_f0, f0_under_film(ior, nanometres, s.dielectric_f0, cosine), strength);
    s.dielectric_f90 = mix(s.dielectric_f90, 1.0, strength);
}

// In metres.
float thickness_at(const Hit hit) {
    return PARAMETER(hit.material, thickness) * READ_MAP(hit, MAP_THICKNESS).g * hit.thickness_scale;
}

// What blue light's index has over green's, and green's over red's.
float ior_spread(const Material m) {
    return HAS(m, DISPERSION) ? (PARAMETER(m, ior) - 1.0) * PARAMETER(m, dispersion) / 40.0 : 0.0;
}

void add_layers(inout Surface s, const Hit hit) {
    Material m = hit.material;
    float f0 = square((PARAMETER(m, ior) - 1.0) / (PARAMETER(m, ior) + 1.0));
    vec3 specular_color = f0 * PARAMETER(m, specular_color) * READ_MAP(hit, MAP_SPECULAR_COLOR).rgb;
    s.dielectric_f90 = PARAMETER(m, specular) * READ_MAP(hit, MAP_SPECULAR).a;
    s.dielectric_f0 = min(specular_color, 1.0) * s.dielectric_f90;
    if (HAS(m, CLEARCOAT)) {
        s.clearcoat = PARAMETER(m, clearcoat) * READ_MAP(hit, MAP_CLEARCOAT).r;
        s.clearcoat_roughness = PARAMETER(m, clearcoat_roughness) * READ_MAP(hit, MAP_CLEARCOAT_ROUGHNESS).g;
        if (HAS_MAP(m, MAP_CLEARCOAT_NORMAL) && has_attribute(hit.attributes, TANGENTS)) {
            vec3 texel = READ_MAP(hit, MAP_CLEARCOAT_NORMAL).rgb;
            texel.xy = 0.5 + mat2(FACTOR(m, clearcoat_turn)) * (texel.xy - 0.5);
            float scale = PARAMETER(m, clearcoat_normal_scale);
            s.clearcoat_normal = mapped_normal(hit.normal, hit.tangent, hit.is_front, texel, scale);
        }
        s.emissive *= through_clearcoat(s.clearcoat, dot(s.clearcoat_normal, hit.to_viewer));
    }
    if (HAS(m, SHEEN)) {
        s.sheen_color = PARAMETER(m, sheen_color) * READ_MAP(hit, MAP_SHEEN_COLOR).rgb;
        s.sheen_roughness = PARAMETER(m, sheen_roughness) * READ_MAP(hit, MAP_SHEEN_ROUGHNESS).a;
    }
    if (HAS(m, TRANSMISSION)) {
        s.transmission = PARAMETER(m, transmission) * READ_MAP(hit, MAP_TRANSMISSION).r;
    }
    if (HAS(m, IRIDESCENCE)) {
        add_iridescence(s, hit);
    }
    if (HAS(m, TRANSLUCENT)) {
        s.diffuse_transmission = PARAMETER(m, diffuse_transmission) * READ_MAP(hit, MAP_DIFFUSE_TRANSMISSION).a;
        vec3 color = PARAMETER(m, diffuse_transmission_color) * READ_MAP(hit, MAP_DIFFUSE_TRANSMISSION_COLOR).rgb;
        s.diffuse_transmission_color = color * exp(-FACTOR(m, absorption) * thickness_at(hit));
    }
}

#ifdef EACH_SURFACE_SNIPPET
// Whatever the snippet returns is brought into range. Where it discards without a fragment, alpha is below any cutoff.
void add_snippet(inout Surface s, const Hit hit) {
#ifdef MIXED_MATERIALS
    uint snippet = FACTOR(hit.material, snippet);
#else
    uint snippet = 1;
#endif
    mat3 places = mat3(s.position + view.origin, hit.solid_position, hit.to_viewer);
    vec4 color = vec4(s.base_color, s.alpha);
    vec3 finish = vec3(s.metallic, s.roughness, s.occlusion);
    snippet_has_discarded = false;
#define RUN_SNIPPET(n) \
    case n + 1: \
        run_surface_snippet_##n(places, vec3(hit.uvs[0].value.xy, view.time), s.normal, color, finish, s.emissive); \
        break;
    switch (snippet) {
    EACH_SURFACE_SNIPPET(RUN_SNIPPET)
    default:
        return;
    }
    s.normal = safe_normalize(s.normal);
    s.base_color = clamp(color.rgb, 0.0, 1.0);
    s.alpha = snippet_has_discarded ? -1.0 : saturate(color.a);
    s.metallic = saturate(finish.x);
    s.roughness = saturate(finish.y);
    s.occlusion = saturate(finish.z);
    s.emissive = max(s.emissive, 0.0);
}
#endif

Surface surface(Hit hit) {
    Material m = hit.material;
    bool is_flat = !has_attribute(hit.attributes, NORMALS);
    vec3 normal = is_flat ? hit.geometric_normal : safe_normalize(hit.is_front ? hit.normal : -hit.normal);
    Surface s = plain_surface(hit.position, normal);
    s.geometric_normal = hit.geometric_normal;
    mat2x3 screen_basis = screen_basis_of(hit.position_steps, hit.geometric_normal);
    Sides sides = triplanar_sides(hit, screen_basis, normal);
    add_height(s, m, hit.uvs[0], screen_basis, hit.to_viewer);

    vec4 color = PARAMETER(m, base_color) * hit.color * READ_MAIN_MAP(hit, sides, MAP_BASE_COLOR);
    s.base_color = color.rgb * hit.tint;
    s.alpha = color.a * READ_MAIN_MAP(hit, sides, MAP_OPACITY).r;
    vec3 channels = READ_MAIN_MAP(hit, sides, MAP_METALLIC_ROUGHNESS).rgb;
    float gloss = READ_MAIN_MAP(hit, sides, MAP_GLOSS).r;
    s.roughness = PARAMETER(m, roughness) * channels.g * (HAS_MAP(m, MAP_GLOSS) && !HAS(m, PHONG) ? 1.0 - gloss : 1.0);
    s.metallic = PARAMETER(m, metallic) * channels.b;
    float occlusion = HAS(m, PACKED_OCCLUSION) ? channels.r : READ_MAP(hit, MAP_OCCLUSION).r;
    s.occlusion = mix(1.0, occlusion, PARAMETER(m, occlusion_strength));
    s.emissive = PARAMETER(m, emissive) * READ_MAP(hit, MAP_EMISSIVE).rgb * hit.tint;
    if (HAS_MAP(m, MAP_NORMAL)) {
        s.normal = bumped_normal(s.normal, hit, screen_basis, sides);
    }
    if (HAS(m, SOLID)) {
        add_solid(s, hit, screen_basis);
    }
    // A mesh without normals has had the waves in its triangles.
    if (hit.has_waves && !is_flat) {
        add_waves(s, hit);
    }
#ifdef EACH_SURFACE_SNIPPET
    add_snippet(s, hit);
#endif
    if (HAS(m, UNLIT)) {
        s.emissive += s.base_color * view.white;
    }
    add_layers(s, hit);
    if (HAS(m, ANISOTROPY)) {
        add_anisotropy(s, hit, screen_basis);
    }
    if (HAS(m, PHONG)) {
        add_phong(s, m, !HAS_MAP(m, MAP_GLOSS) && HAS_MAP(m, MAP_METALLIC_ROUGHNESS) ? 1.0 - channels.g : gloss);
    }
    return s;
}

bool is_hole(const Material m, const Surface s) {
    return HAS(m, CUT_OUT) && s.alpha < FACTOR(m, alpha_cutoff);
}

#endif
