// Shades what the G-buffer cannot hold: layered, transmissive and blended materials.
#ifndef FORWARD_GLSL
#define FORWARD_GLSL

#include "lib/horizon.glsl"

#include "lib/beams.glsl"
#include "light/mirrors.glsl"
#include "light/water_surface.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;

// The opaque scene, with mips.
layout(set = 0, binding = 2) uniform texture2D backdrop;

// Follows the refracted ray through the material's thickness, to where it comes out.
Passage passage_through(const Hit hit, const Surface s) {
    Material m = hit.material;
    float thickness = PARAMETER(m, thickness) * READ_MAP(hit, MAP_THICKNESS).g * hit.thickness_scale;
    vec3 inside = refract(-to_viewer(s.position), s.normal, 1.0 / max(PARAMETER(m, ior), 1.0));
    return Passage(uv_of(s.position + inside * thickness), roughness_through(s, PARAMETER(m, ior)),
                   exp(-FACTOR(m, absorption) * thickness));
}

// Colour times coverage, and coverage. It takes derivatives, so it comes before any discard.
vec4 mirrored_light(const Material m, const Surface s) {
    return HAS(m, GLASS) ? vec4(glass(m, s), 1.0) : HAS(m, FILM) ? film(m, s) : vec4(0.0, 0.0, 0.0, 1.0);
}

// All of its other light.
vec3 own_light(const Hit hit, const Surface s, inout Passage passage) {
    Material m = hit.material;
    if (HAS(m, UNLIT | GLASS | FILM)) {
        passage.share = vec3(0.0);
        return s.emissive;
    }
    bool is_waving_glass = HAS(m, TRANSMISSION) && hit.has_waves;
    return s.emissive + shade_with_water(s, is_waving_glass, max(PARAMETER(m, ior), 1.0), backdrop, passage);
}

#endif
