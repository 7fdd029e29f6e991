// surface(): a mesh's material at one fragment, for the G-buffer, cut-out shadows and forward shading alike.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "lib/brdf.glsl"
#include "lib/geometric_normal.glsl"
#include "lib/height.glsl"
#include "lib/map_reader.glsl"
#include "lib/sea.glsl"
#include "lib/solid.glsl"
#include "lib/surface_properties.glsl"
#include "lib/view.glsl"

// Kaplanyan and Tokuyoshi, "Improved Geometric Specular Antialiasing", 2019: twice the variance of the pixel filter,
// and the most that it may add to alpha squared.
const float HIGHLIGHT_FILTER = 0.3;
const float MOST_WIDENING = 0.18;

// On the ramp of an `ALTITUDE` solid, a cliff takes the colour at this place.
const float CLIFF_PLACE = 0.6;

layout(location = 0) in vec4 position_and_scale;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) flat in vec3 instance_tint;
layout(location = 6) in vec3 solid_position;

// As MikkTSpace expects: the interpolated frame is used as it is, and only the result is normalised.
vec3 mapped_normal(vec3 texel, float scale) {
    vec3 local = (2.0 * texel - 1.0) * vec3(scale, scale, 1.0);
    vec3 bitangent = cross(vertex_normal, vertex_tangent.xyz) * vertex_tangent.w;
    vec3 normal = safe_normalize(mat3(vertex_tangent.xyz, bitangent, vertex_normal) * local);
    return gl_FrontFacing ? normal : -normal;
}

// Carries a gradient from the solid's space onto the surface.
vec3 along_surface(mat2x3 screen_basis, vec3 gradient) {
    return screen_basis * (gradient * mat2x3(dFdx(solid_position), dFdy(solid_position)));
}

mat2x3 map_axes(mat2x3 screen_basis, uint map, MapPlace at) {
    return uv_gradients(screen_basis, map_step(map, at.dx), map_step(map, at.dy));
}

MapPlace find_place(inout Surface s, mat2x3 screen_basis) {
    MapPlace at = MapPlace(uvs, dFdx(uvs), dFdy(uvs), solid_position, vec3(0.0));
    if (IS_TRIPLANAR) {
        at.weights = triplanar_weights(solid_position, screen_basis, s.geometric_normal, s.normal);
    }
    if (HEIGHT_MODE != FLAT) {
        vec3 v = to_viewer(s.position);
        float travelled = sink(at.uvs, uv_gradients(screen_basis, at.dx.xy, at.dy.xy), s.normal, v);
        s.position -= HEIGHT_MODE == RELIEF ? v * travelled : vec3(0.0);
    }
    if (HAS_HORIZONS) {
        s.height_uv = map_uv(HEIGHT_MAP, at.uvs);
        s.height_axes = map_axes(screen_basis, HEIGHT_MAP, at);
    }
    return at;
}

void add_normal_map(inout Surface s, mat2x3 screen_basis, MapPlace at) {
    if (IS_TRIPLANAR) {
        s.normal = bumped(s.normal, along_surface(screen_basis, triplanar_gradient(at)));
        return;
    }
    vec3 texel = READ_MAIN_MAP(NORMAL_MAP, at).rgb;
    s.normal = LACKS_TANGENTS
        ? bumped_by_map(s.normal, map_axes(screen_basis, NORMAL_MAP, at), texel, factors.normal_scale)
        : mapped_normal(texel, factors.normal_scale);
}

void add_solid(inout Surface s, mat2x3 screen_basis) {
    float size = factors.solid.size;
    // Deformed land takes its colours from where it is now.
    vec3 p = (SOLID == ALTITUDE ? s.position + view.origin : solid_position) / size;
    vec4 pattern = solid_pattern(p, sqrt(length(dFdx(p)) * length(dFdy(p))));
    vec3 gradient = pattern.xyz * factors.solid.bump / size;
    if (SOLID == ALTITUDE) {
        s.normal = bumped(s.normal, gradient);
        s.base_color *= mix(solid_color(CLIFF_PLACE + pattern.w), solid_color(p.y + pattern.w),
                            smoothstep(0.55, 0.75, s.normal.y));
    } else {
        s.normal = bumped(s.normal, along_surface(screen_basis, gradient));
        s.base_color *= solid_color(pattern.w);
    }
}

// The environment sees it as a microfacet surface with a lobe of the same width.
void add_phong(inout Surface s, MapPlace at, float mapped_roughness) {
    float gloss = has_map(GLOSS_MAP) ? READ_MAIN_MAP(GLOSS_MAP, at).r
                : has_map(METALLIC_ROUGHNESS_MAP) ? 1.0 - mapped_roughness : 1.0;
    s.shininess = factors.shininess;
    s.dielectric_f0 = factors.specular_color * gloss;
    s.dielectric_f90 = max_of(s.dielectric_f0);
    s.roughness = pow(2.0 / (0.25 * factors.shininess + 2.0), 0.25);
    s.metallic = 0.0;
}

void add_layers(inout Surface s, vec4 at) {
    float f0 = square((factors.ior - 1.0) / (factors.ior + 1.0));
    s.dielectric_f90 = factors.specular * READ_MAP(SPECULAR_MAP, at).a;
    s.dielectric_f0 = min(f0 * factors.specular_color * READ_MAP(SPECULAR_COLOR_MAP, at).rgb, 1.0) * s.dielectric_f90;
    if (HAS_CLEARCOAT) {
        s.clearcoat = factors.clearcoat * READ_MAP(CLEARCOAT_MAP, at).r;
        s.clearcoat_roughness = factors.clearcoat_roughness * READ_MAP(CLEARCOAT_ROUGHNESS_MAP, at).g;
        if (has_map(CLEARCOAT_NORMAL_MAP) && !LACKS_TANGENTS) {
            vec3 texel = READ_MAP(CLEARCOAT_NORMAL_MAP, at).rgb;
            texel.xy = 0.5 + mat2(factors.clearcoat_turn) * (texel.xy - 0.5);
            s.clearcoat_normal = mapped_normal(texel, factors.clearcoat_normal_scale);
        }
        s.emissive *= through_clearcoat(s.clearcoat, dot(s.clearcoat_normal, to_viewer(s.position)));
    }
    if (HAS_SHEEN) {
        s.sheen_color = factors.sheen_color * READ_MAP(SHEEN_COLOR_MAP, at).rgb;
        s.sheen_roughness = factors.sheen_roughness * READ_MAP(SHEEN_ROUGHNESS_MAP, at).a;
    }
    if (HAS_TRANSMISSION) {
        s.transmission = factors.transmission * READ_MAP(TRANSMISSION_MAP, at).r;
    }
}

void filter_highlights(inout Surface s) {
    vec3 dx = dFdx(s.normal);
    vec3 dy = dFdy(s.normal);
    float widening = min(HIGHLIGHT_FILTER * (dot(dx, dx) + dot(dy, dy)), MOST_WIDENING);
    s.roughness = min(sqrt(sqrt(square(s.roughness * s.roughness) + widening)), 1.0);
}

#ifdef HAS_SURFACE_SNIPPET
// Whatever the snippet returns is brought into range.
void add_snippet(inout Surface s, vec2 uv) {
    mat3 places = mat3(s.position + view.origin, solid_position, to_viewer(s.position));
    vec4 color = vec4(s.base_color, s.alpha);
    vec3 finish = vec3(s.metallic, s.roughness, s.occlusion);
    run_surface_snippet(places, vec3(uv, view.time), s.normal, color, finish, s.emissive);
    s.normal = safe_normalize(s.normal);
    s.base_color = clamp(color.rgb, 0.0, 1.0);
    s.alpha = saturate(color.a);
    s.metallic = saturate(finish.x);
    s.roughness = saturate(finish.y);
    s.occlusion = saturate(finish.z);
    s.emissive = max(s.emissive, 0.0);
}
#endif

Surface surface() {
    vec3 position = position_and_scale.xyz;
    vec3 geometric_normal = geometric_normal_at(position);
    vec3 normal = IS_FLAT ? geometric_normal : safe_normalize(gl_FrontFacing ? vertex_normal : -vertex_normal);
    Surface s = plain_surface(position, normal);
    s.geometric_normal = geometric_normal;
    s.has_levels = HAS_LEVELS;
    mat2x3 screen_basis = screen_basis_of(position, geometric_normal);
    MapPlace at = find_place(s, screen_basis);

    vec4 color = factors.base_color * (HAS_VERTEX_COLORS ? vertex_color : vec4(1.0)) * READ_MAIN_MAP(BASE_COLOR_MAP, at);
    s.base_color = color.rgb * instance_tint;
    s.alpha = color.a * READ_MAIN_MAP(OPACITY_MAP, at).r;
    vec3 channels = READ_MAIN_MAP(METALLIC_ROUGHNESS_MAP, at).rgb;
    s.roughness = factors.roughness * channels.g;
    if (has_map(GLOSS_MAP) && REFLECTANCE != PHONG) {
        s.roughness *= 1.0 - READ_MAIN_MAP(GLOSS_MAP, at).r;
    }
    s.metallic = factors.metallic * channels.b;
    float occlusion = OCCLUSION_IS_PACKED ? channels.r : READ_MAP(OCCLUSION_MAP, at.uvs).r;
    s.occlusion = mix(1.0, occlusion, factors.occlusion_strength);
    s.emissive = factors.emissive * READ_MAP(EMISSIVE_MAP, at.uvs).rgb * instance_tint;
    if (has_map(NORMAL_MAP)) {
        add_normal_map(s, screen_basis, at);
    }
    if (SOLID != NO_SOLID) {
        add_solid(s, screen_basis);
    }
    // A mesh without normals has had the waves in its triangles.
    if (DEFORMATION == WAVES && !IS_FLAT) {
        add_waves(s, solid_position.xz);
    }
#ifdef HAS_SURFACE_SNIPPET
    add_snippet(s, at.uvs.xy);
#endif
    if (IS_UNLIT) {
        s.emissive += s.base_color * view.white;
    }
    add_layers(s, at.uvs);
    if (REFLECTANCE == PHONG) {
        add_phong(s, at, channels.g);
    }
    if (FILTERS_HIGHLIGHTS) {
        filter_highlights(s);
    }
    return s;
}

// Call it last: derivatives are undefined once a neighbour has been discarded.
void cut_out(Surface s) {
    float coverage = IS_DITHERED ? s.alpha : 1.0;
    if (FADES_NEAR_CAMERA && view.fade_distance > 0.0) {
        coverage *= saturate(2.0 * length(s.polygon_position) / view.fade_distance - 1.0);
    }
    bool is_dithered_away = (IS_DITHERED || FADES_NEAR_CAMERA) && coverage < fine_ordered_noise(uvec2(gl_FragCoord.xy));
    if (is_dithered_away || (IS_CUT_OUT && s.alpha < factors.alpha_cutoff)) {
        discard;
    }
}

#endif
