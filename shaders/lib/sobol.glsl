// Points that cover the unit square evenly however many are taken, and differently for each seed (Burley, "Practical
// Hash-based Owen Scrambling", 2020).
#ifndef SOBOL_GLSL
#define SOBOL_GLSL

#include "lib/math.glsl"

// Each bit is changed by those below it alone.
uint scrambled(uint bits, uint seed) {
    bits += seed;
    bits ^= bits * 0x6c50b47cu;
    bits ^= bits * 0xb82f1e52u;
    bits ^= bits * 0xc7afe638u;
    return bits ^ bits * 0x8d22f6e6u;
}

// The second dimension's matrix is Pascal's triangle modulo 2. Its bits come out in reverse.
uint pascal(uint index) {
    index ^= index >> 1 & 0x55555555;
    index ^= index >> 2 & 0x33333333;
    index ^= index >> 4 & 0x0f0f0f0f;
    index ^= index >> 8 & 0x00ff00ff;
    return index ^ index >> 16;
}

// From 0 up to 1. Advances `seed`, so that the next pair is independent of this one.
vec2 sobol_pair(uint index, inout uint seed) {
    uint shuffled = bitfieldReverse(scrambled(bitfieldReverse(index), seed = hash(seed)));
    uint x = scrambled(shuffled, seed = hash(seed));
    uint y = scrambled(pascal(shuffled), seed = hash(seed));
    return vec2(ivec2(bitfieldReverse(uvec2(x, y)) >> 8)) / 16777216.0;
}

#endif
