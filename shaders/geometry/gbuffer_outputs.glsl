// Stores a surface for the lighting pass.
#ifndef GBUFFER_OUTPUTS_GLSL
#define GBUFFER_OUTPUTS_GLSL

#include "lib/fragment_surface.glsl"
#include "lib/gbuffer.glsl"

layout(constant_id = 0) const bool IS_SHADED_FORWARD = false;
layout(constant_id = 1) const bool STORES_GEOMETRIC_NORMAL = true;
layout(constant_id = 2) const bool STORES_LOBE = false;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec2 normal;
layout(location = 2) out vec4 material;

void store(Surface s) {
    cut_out(s);
    uint model = DRAW_HAS(UNLIT) || IS_SHADED_FORWARD ? SHADING_NONE : SHADING_METAL_ROUGHNESS;
    albedo = vec4(s.base_color, s.occlusion);
    if (DRAW_HAS(OWN_SPECULAR) && model != SHADING_NONE) {
        model = s.dielectric_f90 < 1.0 ? SHADING_SCALED_SPECULAR : SHADING_OWN_F0;
        albedo.a = s.dielectric_f90 < 1.0 ? SPECULAR_SCALE * s.dielectric_f90 : 2.0 * sqrt(s.dielectric_f0.g);
    }
    if (STORES_LOBE && model == SHADING_NONE) {
        albedo.a = DRAW_HAS(UNLIT) ? NO_LOBE / 255.0 : encode_lobe(s);
        s.roughness = sqrt(mix(square(s.roughness), 1.0, 0.5 * square(s.anisotropy)));
        s.roughness = s.clearcoat > 0.0 ? s.clearcoat_roughness : s.roughness;
    }
    normal = encode_normal(s.normal);
    s.geometric_normal = STORES_GEOMETRIC_NORMAL ? s.geometric_normal : vec3(0.0, 1.0, 0.0);
    material = encode_material(s, model);
}

#endif
