// The transparent layers of each pixel, from near to far, under `transparency=exact`.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/layer.glsl"

layout(constant_id = 165) const bool HAS_TRANSPARENT_LAYERS = false;

layout(set = 1, binding = 65) uniform utexture2DArray layer_claims;
layout(set = 1, binding = 66) uniform utexture2DArray layer_depths; // Their bits; last, the tail's nearest.
layout(set = 1, binding = 67) uniform utexture2DArray layer_colors;
layout(set = 1, binding = 68) uniform texture2DArray layer_tails;   // Light, and optical depth.

uint claims_at(ivec2 pixel) {
    return HAS_TRANSPARENT_LAYERS ? texelFetch(layer_claims, ivec3(pixel, 0), 0).r : 0;
}

int layer_count(uint claims) {
    return findMSB(claims & FILLED_SLOTS) + 1;
}

// One may not be, if rounding has made the two passes disagree about the edge of a hole.
bool is_filled(uint claims, int slot) {
    return (claims >> slot & 1) != 0;
}

float depth_in(ivec2 pixel, int slot) {
    return uintBitsToFloat(texelFetch(layer_depths, ivec3(pixel, slot), 0).r);
}

uvec2 words_in(ivec2 pixel, int slot) {
    return texelFetch(layer_colors, ivec3(pixel, slot), 0).xy;
}

// Layers at the very same depth took their slots in a race. They are read in the order of what they hold.
int slot_of(ivec2 pixel, uint claims, int rank) {
    int count = (claims & HAS_TIES) != 0 ? layer_count(claims) : 0;
    for (int slot = 0; slot < count; slot++) {
        float depth = depth_in(pixel, slot);
        if (depth == depth_in(pixel, rank) && is_filled(claims, slot)) {
            uvec2 own = words_in(pixel, slot);
            int before = 0;
            for (int other = 0; other < count; other++) {
                uvec2 words = words_in(pixel, other);
                bool wins_tie = words.y != own.y ? words.y < own.y : words.x != own.x ? words.x < own.x : other < slot;
                bool ties = depth_in(pixel, other) == depth && is_filled(claims, other);
                before += int(depth_in(pixel, other) > depth || (ties && wins_tie));
            }
            if (before == rank) {
                return slot;
            }
        }
    }
    return rank;
}

Layer tail_at(ivec2 pixel, uint claims) {
    if ((claims & HAS_TAIL) == 0) {
        return NO_LAYER;
    }
    vec3 light = min(texelFetch(layer_tails, ivec3(pixel, 0), 0).rgb, BRIGHTEST);
    vec3 depth = min(texelFetch(layer_tails, ivec3(pixel, 1), 0).rgb, BRIGHTEST);
    return Layer(light * escaping_share(depth), exp(-depth));
}

// All that lies in front of a depth, as one layer. With it, a particle blends into the finished pixel as if it had
// been drawn in its turn.
Layer layers_before(ivec2 pixel, float depth) {
    Layer sum = NO_LAYER;
    uint claims = claims_at(pixel);
    for (int rank = 0; rank < layer_count(claims) && depth_in(pixel, rank) > depth; rank++) {
        if (is_filled(claims, rank)) {
            sum = over(sum, unpack_layer(words_in(pixel, slot_of(pixel, claims, rank))));
        }
    }
    bool is_past_tail = (claims & HAS_TAIL) != 0 && depth_in(pixel, textureSize(layer_depths, 0).z - 1) > depth;
    return over(sum, tail_at(pixel, is_past_tail ? claims : 0));
}

#endif
