// Lays a pixel's transparent layers over the opaque scene. Glass that bends the view looks into an image of what is
// behind such glass, so there is a round for each: it skips that many bends, and reads the round that skips one more.
#version 460

#include "lib/layers.glsl"
#include "light/passage.glsl"

layout(constant_id = 0) const bool HAS_BENDS = false;
layout(constant_id = 1) const bool HAS_SPREADS = false; // They follow the bends.

// The bends behind so many add to the last of them.
const uint BENDING_ROUNDS = 2;

layout(set = 0, binding = 1) uniform texture2D opaque;
layout(set = 0, binding = 2) uniform utexture2DArray bends;
layout(set = 0, binding = 3) uniform texture2D behind_glass;

layout(push_constant) uniform Round {
    uint skipped;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint claims = claims_at(pixel);
    Layer sum = NO_LAYER;
    uint bends_met = 0;
    Passage passage = Passage(uv, 0.0, vec3(1.0), vec2(0.0));
    bool is_bent = false;
    for (int rank = 0; rank < layer_count(claims); rank++) {
        if (!is_filled(claims, rank)) {
            continue;
        }
        int slot = slot_of(pixel, claims, rank);
        if (!is_bent) {
            sum = over(sum, unpack_layer(words_in(pixel, slot)));
        }
        uint word = HAS_BENDS ? texelFetch(bends, ivec3(pixel, slot), 0).r : 0;
        if (word != 0 && ++bends_met <= skipped) {
            sum = NO_LAYER;
        } else if (word != 0 && skipped < BENDING_ROUNDS && (!is_bent || skipped + 1 == BENDING_ROUNDS)) {
            vec3 own = unpack_bend(word);
            passage.uv += own.xy;
            passage.blur = max(passage.blur, own.z);
            if (HAS_SPREADS) {
                int layer = textureSize(bends, 0).z / 2 + slot;
                passage.spread += unpackHalf2x16(texelFetch(bends, ivec3(pixel, layer), 0).r);
            }
            is_bent = true;
        }
    }
    radiance = texelFetch(opaque, pixel, 0);
    if (is_bent) {
        radiance.rgb = seen_through(behind_glass, passage, HAS_SPREADS);
    } else {
        sum = over(sum, tail_at(pixel, claims));
    }
    radiance.rgb = min(sum.light + sum.through * radiance.rgb, BRIGHTEST);
}
