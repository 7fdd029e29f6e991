// Shades a transparent surface into the slot that has its depth, or else adds it to the pixel's tail.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "light/forward.glsl"

#include "lib/layer.glsl"

layout(early_fragment_tests) in;

layout(constant_id = 1) const bool HAS_BENDS = false;
layout(constant_id = 2) const bool REFRACTS = false;
layout(constant_id = 4) const bool HAS_SPREADS = false; // They follow the bends.

layout(set = 0, binding = 3) uniform utexture2DArray depths;
layout(set = 0, binding = 4, r32ui) uniform uimage2DArray claims;
layout(set = 0, binding = 5, rg32ui) writeonly uniform uimage2DArray colors;
layout(set = 0, binding = 6, r32ui) writeonly uniform uimage2DArray bends;

layout(location = 0) out vec4 tail_light;
layout(location = 1) out vec4 tail_depth;

// Or -1. Layers that tie with the tail's nearest all go into the tail, so that no race decides which.
int claim_slot(ivec2 pixel) {
    uint own = floatBitsToUint(gl_FragCoord.z);
    int count = textureSize(depths, 0).z - 1;
    uint flags = 0;
    if (own > texelFetch(depths, ivec3(pixel, count), 0).r) {
        for (int slot = 0; slot < count; slot++) {
            if (texelFetch(depths, ivec3(pixel, slot), 0).r == own) {
                if ((imageAtomicOr(claims, ivec3(pixel, 0), 1 << slot | flags) & 1 << slot) == 0) {
                    return slot;
                }
                flags = HAS_TIES;
            }
        }
    }
    imageAtomicOr(claims, ivec3(pixel, 0), HAS_TAIL);
    return -1;
}

// A surface that is blended too bends by the share of the light that it transmits.
vec3 bend_of(const Passage passage, float alpha, vec3 through) {
    float share = max_of(alpha * passage.share) / max(max_of(through), 1e-6);
    return vec3(passage.uv - uv_of(position_and_scale.xyz), passage.blur) * share;
}

void main() {
    Hit hit = fragment_hit();
    Surface s = fragment_surface(hit);
    Passage passage = passage_through(hit, s);
    s.transmission_roughness = DRAW_HAS(FROSTED) ? passage.blur : 0.0;
    Mirrored mirror = mirrored(hit.material, s);
    keep_transparent_part(s, IS_BLENDED);
    vec3 light = own_light(hit, s, mirror, passage);
    float alpha = IS_BLENDED ? s.alpha : 1.0;
    vec3 through = clamp(1.0 - alpha * (mirror.coverage - passage.share), 0.0, 1.0);
    // What shows through has crossed the air already.
    vec4 air = air_before(s.position);
    Layer layer = Layer(storable(light * alpha * air.a + air.rgb * (1.0 - through)), through);

    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int slot = claim_slot(pixel);
    if (slot >= 0) {
        imageStore(colors, ivec3(pixel, slot), uvec4(pack_layer(layer), 0, 0));
        if (HAS_BENDS) {
            uint bend = REFRACTS ? pack_bend(bend_of(passage, alpha, through)) : 0;
            imageStore(bends, ivec3(pixel, slot), uvec4(bend));
        }
        if (HAS_SPREADS) {
            imageStore(bends, ivec3(pixel, imageSize(colors).z + slot), uvec4(packHalf2x16(passage.spread)));
        }
        discard;
    }
    tail_depth = vec4(optical_depth(through), 0.0);
    tail_light = vec4(min(layer.light / escaping_share(tail_depth.rgb), BRIGHTEST), 0.0);
}
