// How the G-buffer holds a surface.
//   albedo:   base colour, occlusion
//   normal:   octahedral (Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014)
//   material: roughness; the triangle's own normal; metalness from 1 to 127, or 0 if unshaded, under `has_levels`
// Decals blend red, green and blue of all three, so alpha holds what they must leave alone.
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL

#include "lib/surface_properties.glsl"
#include "lib/view.glsl"

// The lighting pass leaves a pixel alone if it is unlit, or will be shaded forward.
const uint SHADING_NONE = 0;
const uint SHADING_METAL_ROUGHNESS = 1;

vec2 fold_lower_half(vec2 point) {
    return (1.0 - abs(point.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(point, vec2(0.0)));
}

vec2 encode_normal(vec3 normal) {
    vec2 point = normal.xz / max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-6);
    return 0.5 * (normal.y >= 0.0 ? point : fold_lower_half(point)) + 0.5;
}

vec3 decode_normal(vec2 stored) {
    vec2 point = 2.0 * stored - 1.0;
    float y = 1.0 - abs(point.x) - abs(point.y);
    point = y >= 0.0 ? point : fold_lower_half(point);
    return normalize(vec3(point.x, y, point.y));
}

vec4 encode_material(const Surface s, uint shading_model) {
    float code = (shading_model == SHADING_NONE ? 0.0 : 1.0 + round(126.0 * s.metallic)) + 128.0 * float(s.has_levels);
    return vec4(s.roughness, encode_normal(s.geometric_normal), code / 255.0);
}

bool has_levels(vec4 material) {
    return material.a > 0.5;
}

#endif
