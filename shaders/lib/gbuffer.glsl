// How the G-buffer holds a surface.
//   albedo:   base colour; occlusion, or a dielectric's own reflectance, or what `encode_lobe` gives
//   normal:   octahedral
//   material: roughness; the triangle's own normal; a code for its shading, under `has_levels`
// Decals blend red, green and blue of all three, so alpha holds what they must leave alone.
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL

#include "lib/octahedral.glsl"
#include "lib/surface_properties.glsl"
#include "lib/view.glsl"

// The lighting pass leaves a pixel alone if it is unlit, or will be shaded forward.
const uint SHADING_NONE = 0;
const uint SHADING_METAL_ROUGHNESS = 1;

// The codes from `SHADING_METAL_ROUGHNESS` on are metalness in so many steps. The last two are for dielectrics without
// occlusion: albedo's alpha scales the usual reflectance, or is twice the root of another f0.
const uint METAL_STEPS = 124;
const uint SHADING_SCALED_SPECULAR = 126;
const uint SHADING_OWN_F0 = 127;
// With an even number of steps, a half is exact.
const float SPECULAR_SCALE = 254.0 / 255.0;

vec4 encode_material(const Surface s, uint shading_model) {
    float metal = shading_model == SHADING_METAL_ROUGHNESS ? round(float(METAL_STEPS) * s.metallic) : 0.0;
    float code = float(shading_model) + metal + 128.0 * float(s.has_levels);
    return vec4(s.roughness, encode_normal(s.geometric_normal), code / 255.0);
}

// What a surface that is shaded forward tells the passes that find reflections: its metalness, or one of these.
const float COAT_LOBE = 254.0;
const float NO_LOBE = 255.0;
const float METAL_LOBE = 253.0;

float encode_lobe(const Surface s) {
    bool is_matte = s.metallic == 0.0 && s.dielectric_f90 == 0.0;
    return (s.clearcoat > 0.0 ? COAT_LOBE : is_matte ? NO_LOBE : round(METAL_LOBE * s.metallic)) / 255.0;
}

bool is_left_unshaded(vec4 material) {
    return (uint(255.0 * material.a + 0.5) & 127) == 0;
}

bool has_levels(vec4 material) {
    return material.a > 0.5;
}

#endif
