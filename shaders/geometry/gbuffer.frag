// Stores a surface for the lighting pass. Its emission goes straight to the HDR target.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/gbuffer.glsl"
#include "lib/surface.glsl"

layout(constant_id = 0) const bool IS_SHADED_FORWARD = false;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec2 normal;
layout(location = 2) out vec4 material;
layout(location = 3) out vec4 radiance;

void main() {
    Surface s = surface();
    cut_out(s);
    uint model = IS_UNLIT || IS_SHADED_FORWARD ? SHADING_NONE : SHADING_METAL_ROUGHNESS;
    albedo = vec4(s.base_color, s.occlusion);
    normal = encode_normal(s.normal);
    material = encode_material(s, model);
    radiance = vec4(storable(s.emissive), 0.0);
}
