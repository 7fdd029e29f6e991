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
vec2 exit_uv(const Surface s, float ior, float thickness) {
    return uv_of(s.position + refract(-to_viewer(s.position), s.normal, 1.0 / max(ior, 1.0)) * thickness);
}

Passage passage_through(const Hit hit, const Surface s) {
    Material m = hit.material;
    float thickness = thickness_at(hit);
    vec2 uv = exit_uv(s, PARAMETER(m, ior), thickness);
    vec2 spread = HAS(m, DISPERSION) ? exit_uv(s, PARAMETER(m, ior) + ior_spread(m), thickness) - uv : vec2(0.0);
    return Passage(uv, roughness_through(s, PARAMETER(m, ior)), exp(-FACTOR(m, absorption) * thickness), spread);
}

// It takes derivatives, so it comes before any discard.
Mirrored mirrored(const Material m, const Surface s) {
    if (HAS(m, GLASS)) {
        return glass(m, s);
    }
    return HAS(m, FILM) ? film(m, s) : Mirrored(vec3(0.0), 1.0, vec3(1.0));
}

// All but what shows through. A driver compiles a copy of `shade()` for each call, even a dead one, so there is one.
vec3 own_light(const Hit hit, Surface s, const Mirrored mirror, inout Passage passage) {
    Material m = hit.material;
    if (HAS(m, UNLIT)) {
        passage.share = vec3(0.0);
        return mirror.light + s.emissive;
    }
    if (HAS(m, GLASS | FILM)) {
        s.base_color = vec3(0.0);
        s.metallic = 0.0;
        s.occlusion = 0.0;
    }
    bool is_waving_glass = HAS(m, TRANSMISSION) && hit.has_waves;
    float ior = max(PARAMETER(m, ior), 1.0);
    vec3 light = shade_with_water(s, !HAS(m, GLASS | FILM), is_waving_glass, ior, backdrop, passage);
    vec3 refracted;
    if (DRAW_HAS(THICK) && !HAS(m, GLASS | FILM) && !hit.has_waves && is_refracted(s.position, refracted)) {
        float traced = 1.0 - smoothstep(0.5 * ROUGHEST_REFRACTION, ROUGHEST_REFRACTION, s.roughness);
        light += refracted * traced;
        passage.share *= 1.0 - traced;
    }
    return mirror.light + s.emissive + mirror.highlights * light;
}

#endif
