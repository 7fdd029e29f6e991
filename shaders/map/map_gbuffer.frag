// A map's surface without its lightmaps, for the views that show the G-buffer.
#version 460
#pragma vertex_shader(map/map.vert)

#include "lib/gbuffer.glsl"
#include "map/combine.glsl"

layout(constant_id = 0) const bool IS_OPAQUE = true;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec2 normal;
layout(location = 2) out vec4 material;

void main() {
    Layers layers = combine(false);
    if (IS_OPAQUE && !layers.has_depth) {
        discard;
    }
    albedo = vec4(linear_from_srgb(clamp(layers.own, 0.0, 1.0)), 1.0);
    normal = encode_normal(safe_normalize(direction));
    material = vec4(1.0, float(SHADING_NONE) / 255.0, normal);
}
