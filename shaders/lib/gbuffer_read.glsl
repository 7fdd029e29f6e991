// The G-buffer, for full-screen passes.
#ifndef GBUFFER_READ_GLSL
#define GBUFFER_READ_GLSL

#include "lib/gbuffer.glsl"

layout(set = 0, binding = 1) uniform sampler2D depths;
layout(set = 0, binding = 2) uniform sampler2D albedos;
layout(set = 0, binding = 3) uniform sampler2D normals;
layout(set = 0, binding = 4) uniform sampler2D materials;
layout(set = 0, binding = 5) uniform sampler2D polygon_depths;

layout(constant_id = 90) const bool HAS_RELIEF = false;

Surface stored_surface(vec2 uv, out uint shading_model) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 position = position_at(uv, texelFetch(depths, pixel, 0).r);
    Surface s = plain_surface(position, decode_normal(texelFetch(normals, pixel, 0).rg));
    if (HAS_RELIEF) {
        s.polygon_position = position_at(uv, texelFetch(polygon_depths, pixel, 0).r);
    }
    vec4 albedo = texelFetch(albedos, pixel, 0);
    vec4 material = texelFetch(materials, pixel, 0);
    uint metal_and_model = uint(255.0 * material.g + 0.5);
    s.base_color = albedo.rgb;
    s.occlusion = albedo.a;
    s.roughness = material.r;
    s.metallic = float(metal_and_model >> 1) / 127.0;
    s.facet = decode_normal(material.ba);
    shading_model = metal_and_model & 1;
    return s;
}

#endif
