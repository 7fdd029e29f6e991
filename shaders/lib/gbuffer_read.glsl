// The G-buffer, for full-screen passes.
#ifndef GBUFFER_READ_GLSL
#define GBUFFER_READ_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/gbuffer.glsl"

layout(set = 1, binding = 70) uniform texture2D depths;
layout(set = 1, binding = 71) uniform texture2D albedos;
layout(set = 1, binding = 72) uniform texture2D normals;
layout(set = 1, binding = 73) uniform texture2D materials;
layout(set = 1, binding = 74) uniform texture2D polygon_depths;

layout(constant_id = 170) const bool HAS_RELIEF = false;
layout(constant_id = 171) const bool HAS_OWN_SPECULAR = false;

Surface stored_surface(ivec2 pixel, vec2 uv, out uint shading_model) {
    vec3 position = position_at(uv, texelFetch(depths, pixel, 0).r);
    Surface s = plain_surface(position, decode_normal(texelFetch(normals, pixel, 0).rg));
    if (HAS_RELIEF) {
        s.polygon_position = position_at(uv, texelFetch(polygon_depths, pixel, 0).r);
    }
    vec4 albedo = texelFetch(albedos, pixel, 0);
    vec4 material = texelFetch(materials, pixel, 0);
    uint code = uint(255.0 * material.a + 0.5) & 127;
    s.base_color = albedo.rgb;
    s.occlusion = albedo.a;
    s.roughness = material.r;
    s.metallic = saturate((float(code) - 1.0) / float(METAL_STEPS));
    if (HAS_OWN_SPECULAR && code >= SHADING_SCALED_SPECULAR) {
        s.dielectric_f90 = code == SHADING_OWN_F0 ? 1.0 : albedo.a / SPECULAR_SCALE;
        s.dielectric_f0 = code == SHADING_OWN_F0 ? vec3(square(0.5 * albedo.a)) : s.dielectric_f0 * s.dielectric_f90;
        s.metallic = 0.0;
        s.occlusion = 1.0;
    }
    s.has_levels = has_levels(material);
    s.geometric_normal = decode_normal(material.gb);
    shading_model = code == 0 ? SHADING_NONE : SHADING_METAL_ROUGHNESS;
    return s;
}

// The same with its sharpest specular lobe, also if it is shaded forward. A coat counts as a dielectric.
Surface reflecting_surface(ivec2 pixel, vec2 uv, out bool has_lobe) {
    uint model;
    Surface s = stored_surface(pixel, uv, model);
    float code = round(255.0 * s.occlusion);
    has_lobe = model == SHADING_NONE ? code != NO_LOBE : s.dielectric_f90 > 0.0;
    if (model == SHADING_NONE) {
        s.metallic = code > METAL_LOBE ? 0.0 : code / METAL_LOBE;
        s.occlusion = 1.0;
    }
    return s;
}

#endif
