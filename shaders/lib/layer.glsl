// One transparent surface in a pixel, and how it is stored. A pixel keeps its nearest ones in slots, and mixes the rest
// into a tail.
#ifndef LAYER_GLSL
#define LAYER_GLSL

#include "lib/math.glsl"

// A pixel's claims have a bit for each slot that is filled, and these.
const uint FILLED_SLOTS = 0x3fffffff;
const uint HAS_TIES = 0x40000000;
const uint HAS_TAIL = 0x80000000;

// The pixel shows `light + through * behind`.
struct Layer {
    vec3 light;
    vec3 through;
};

const Layer NO_LAYER = Layer(vec3(0.0), vec3(1.0));

Layer over(const Layer near, const Layer far) {
    return Layer(near.light + near.through * far.light, near.through * far.through);
}

const vec3 THROUGH_STEPS = vec3(2047.0, 2047.0, 1023.0);

// Three 9-bit numbers with one exponent, and square roots in 11, 11 and 10 bits.
uvec2 pack_layer(const Layer layer) {
    vec3 light = clamp(layer.light, 0.0, BRIGHTEST);
    uint exponent = max(floatBitsToUint(max_of(light) * (1.0 + 1.0 / 1024.0)) >> 23, 111) - 111;
    uvec3 mantissas = min(uvec3(ldexp(light, ivec3(24 - exponent)) + 0.5), 511) << uvec3(0, 9, 18);
    uvec3 roots = uvec3(sqrt(clamp(layer.through, 0.0, 1.0)) * THROUGH_STEPS + 0.5) << uvec3(0, 11, 22);
    return uvec2(mantissas.x | mantissas.y | mantissas.z | exponent << 27, roots.x | roots.y | roots.z);
}

Layer unpack_layer(uvec2 words) {
    vec3 mantissas = vec3(uvec3(words.x) >> uvec3(0, 9, 18) & 511);
    vec3 roots = vec3(uvec3(words.y) >> uvec3(0, 11, 22) & 2047) / THROUGH_STEPS;
    return Layer(mantissas * uintBitsToFloat(103 + (words.x >> 27) << 23), roots * roots);
}

// A bend is how far the view through a layer is shifted in UVs, and its blur. The shift is stored as square roots in 13
// bits each. Only a surface that cannot bend has 0: if the flat parts of one counted as behind it, it
// would show itself.
uint pack_bend(vec3 bend) {
    uvec2 shift = uvec2(ivec2(round(sign(bend.xy) * sqrt(min(abs(bend.xy), 1.0)) * 4095.0))) & 0x1fff;
    return shift.x | shift.y << 13 | uint(saturate(bend.z) * 62.0 + 1.5) << 26;
}

vec3 unpack_bend(uint word) {
    vec2 roots = vec2(bitfieldExtract(int(word), 0, 13), bitfieldExtract(int(word), 13, 13)) / 4095.0;
    return vec3(roots * abs(roots), float((word >> 26) - 1) / 62.0);
}

// The tail counts as an even cloud, so its light and its optical depth add up in any order. That is exact for one
// layer, for layers that are alike, and for what they let through.
vec3 optical_depth(vec3 through) {
    return -log(clamp(through, 1e-4, 1.0));
}

// The share of such a cloud's own light that gets out.
vec3 escaping_share(vec3 depth) {
    return mix((1.0 - exp(-depth)) / max(depth, 1e-3), 1.0 - 0.5 * depth, lessThan(depth, vec3(0.01)));
}

#endif
