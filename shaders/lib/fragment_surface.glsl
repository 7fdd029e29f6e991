// surface(), with what only a fragment can add to it.
#ifndef FRAGMENT_SURFACE_GLSL
#define FRAGMENT_SURFACE_GLSL

#include "lib/hit_from_varyings.glsl"
#include "lib/surface.glsl"

// Kaplanyan and Tokuyoshi, "Improved Geometric Specular Antialiasing", 2019: twice the variance of the pixel filter,
// and the most that it may add to alpha squared.
const float HIGHLIGHT_FILTER = 0.3;
const float MOST_WIDENING = 0.18;

#define DRAW_HAS(wanted) ((FEATURES & (wanted)) != 0)

void filter_highlights(inout Surface s) {
    vec3 dx = dFdx(s.normal);
    vec3 dy = dFdy(s.normal);
    // Sub-frames cover the pixel themselves, so it counts as smaller, as it does for textures.
    float area = exp2(-float(MIP_BIAS_QUARTERS));
    float widening = area * min(HIGHLIGHT_FILTER * (dot(dx, dx) + dot(dy, dy)), MOST_WIDENING);
    s.roughness = min(sqrt(sqrt(square(s.roughness * s.roughness) + widening)), 1.0);
}

Surface fragment_surface(const Hit hit) {
    Surface s = surface(hit);
    s.has_levels = HAS_LEVELS;
    if (FILTERS_HIGHLIGHTS) {
        filter_highlights(s);
    }
    return s;
}

bool is_opaque_part(const Surface s) {
    return DRAW_HAS(OPAQUE_PART) && s.alpha >= OPAQUE_ALPHA;
}

bool is_cut_away(const Surface s) {
    float coverage = DRAW_HAS(DITHERED) ? s.alpha : 1.0;
    if (FADES_NEAR_CAMERA && view.fade_distance > 0.0) {
        coverage *= saturate(2.0 * length(s.polygon_position) / view.fade_distance - 1.0);
    }
    bool is_dithered = DRAW_HAS(DITHERED) || FADES_NEAR_CAMERA;
    bool is_dithered_away = is_dithered && coverage < sub_frame_noise(uvec2(gl_FragCoord.xy), view.sub_frame);
    return is_dithered_away || is_hole(material_of(material_number), s);
}

// Call these last: derivatives are undefined once a neighbour has been discarded.
void cut_out(const Surface s) {
    if (is_cut_away(s) || (DRAW_HAS(OPAQUE_PART) && !is_opaque_part(s))) {
        discard;
    }
}

// What `cut_out` keeps of a blended surface, this leaves out.
void keep_transparent_part(const Surface s, bool is_blended) {
    if (is_cut_away(s) || is_opaque_part(s) || (is_blended && s.alpha <= 0.0)) {
        discard;
    }
}

#endif
