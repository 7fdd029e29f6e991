// A level's surface in the G-buffer. Its colour without lightmaps is the albedo, and with them it is emission.
#version 460
#pragma vertex_shader(level/level.vert)

#include "level/combine.glsl"
#include "lib/gbuffer.glsl"

layout(constant_id = 0) const bool HAS_HOLES = false;
layout(constant_id = 1) const bool IS_LIT = false; // By the scene's lights too.

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec2 normal;
layout(location = 2) out vec4 material;
layout(location = 3) out vec4 radiance;

void main() {
    Layers bare = combine(false);
    Layers baked = combine(true);
    if (HAS_HOLES && !baked.has_depth) {
        discard;
    }
    bool is_front = gl_FrontFacing || IS_SPRITE;
    Surface s = plain_surface(vec3(0.0), safe_normalize(is_front ? direction : -direction));
    // The lightmaps have the sky's light in them already.
    albedo = vec4(decoded(clamp(bare.own, 0.0, 1.0)), IS_LIT ? 0.0 : 1.0);
    normal = encode_normal(s.normal);
    material = encode_material(s, IS_LIT ? SHADING_METAL_ROUGHNESS : SHADING_NONE);
    radiance = vec4(storable(decoded(clamp(baked.own, 0.0, 1.0))), 1.0);
}
