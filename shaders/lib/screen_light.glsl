// What lighting knows only of the surfaces in the G-buffer: shadow masks and ambient occlusion.
#ifndef SCREEN_LIGHT_GLSL
#define SCREEN_LIGHT_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/shadows.glsl"
#include "lib/surface_properties.glsl"

layout(constant_id = 180) const bool HAS_SSAO = false;

// One bit for each leading light.
layout(constant_id = 181) const uint MASKED_LIGHTS = 0;
layout(constant_id = 182) const uint BAKED_LIGHTS = 0;

// The masks lack some casters. Masked and baked lights have a second row of maps for those, after all others.
layout(constant_id = 183) const bool MAPS_ADD_TO_MASK = false;

// The leading lights are in `traced` and the others in `sampled`, with their tints.
layout(constant_id = 184) const bool IS_TRACED = false;

// Or `traced` holds what the maps of the leading lights let past by mistake. See `shadow/contact_rays.comp`.
layout(constant_id = 185) const bool HAS_CONTACTS = false;

layout(set = 1, binding = 80) uniform texture2D mask; // A channel for each light; 1 is shadow, as in `baked`.
layout(set = 1, binding = 81) uniform texture2D baked;
layout(set = 1, binding = 82) uniform texture2D ssao;
layout(set = 1, binding = 83) uniform texture2DArray traced;  // See `shadow/shadow_rays.comp`.
layout(set = 1, binding = 84) uniform texture2DArray sampled; // See `shadow/sampled_shadows.comp`.

float screen_occlusion() {
    return HAS_SSAO ? texelFetch(ssao, ivec2(gl_FragCoord.xy), 0).r : 1.0;
}

// Under rays, the lights that do not lead have one shadow between them.
vec3 shared_visibility() {
    if (!IS_TRACED || !HAS_FURTHER_CASTERS) {
        return vec3(1.0);
    }
    vec3 layers[4];
    for (int layer = 0; layer < 4; layer++) {
        layers[layer] = texelFetch(sampled, ivec3(gl_FragCoord.xy, layer), 0).rgb;
    }
    // A channel that no sample had follows the others.
    vec3 lit = layers[2] + 0.01 * max_of(layers[2]);
    vec3 taken = layers[3] + 0.01 * max_of(layers[3]);
    return layers[0] + layers[1] * lit / max(taken, 1e-9);
}

// How much of a light reaches a surface, under any technique. `is_shadowed` says that the light is before
// `shadowed_end()`, and `l` points to it.
vec3 visibility(uint light, bool is_shadowed, const Surface s, vec3 l, vec3 shared_shadow) {
    int caster = lights[light].caster;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint bit = is_shadowed && light < MAX_LEADING_LIGHTS ? 1 << light : 0;
    bool is_masked = (MASKED_LIGHTS & bit) != 0;
    if (caster < 0 || (IS_TRACED && !is_masked)) {
        return caster < 0 ? vec3(1.0) : shared_shadow;
    }
    if (IS_TRACED) {
        vec3 root = texelFetch(traced, ivec3(pixel, light), 0).rgb;
        return root * root;
    }
    float lit = is_masked ? 1.0 - texelFetch(mask, pixel, 0)[light] : 1.0;
    if (HAS_CONTACTS && bit != 0) {
        lit *= texelFetch(traced, ivec3(pixel, light), 0).r;
    }
    bool is_baked = (BAKED_LIGHTS & bit) != 0;
    if (is_baked) {
        lit *= 1.0 - texelFetch(baked, pixel, 0).r;
    }
    bool passes_light = s.transmission_roughness + s.diffuse_transmission > 0.0;
    bool is_lit_from_behind = passes_light && dot(s.geometric_normal, l) < 0.0;
    Receiver at = Receiver(s.polygon_position, is_lit_from_behind ? -s.geometric_normal : s.geometric_normal,
                           s.has_levels, sub_frame_noise(pixel, view.sub_frame));
    bool is_sun = is_shadowed && is_directional(light);
    if (has_maps() && (MAPS_ADD_TO_MASK || !is_masked)) {
        lit *= mapped_visibility(light, is_masked || is_baked ? counts.casting + caster : caster, is_sun, at, l);
    }
    return HAS_TINTS && lit > 0.0 ? lit * tint(light, caster, is_sun, at, l) : vec3(lit);
}

#endif
