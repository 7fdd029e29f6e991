// Sorting, step 1: a key for each particle, which is least for the farthest.
#version 460

#include "particle/look.glsl"
#include "particle/sort.glsl"

layout(local_size_x = 128) in;

layout(set = 0, binding = 2) readonly buffer Particles {
    Particle particles[];
};

// In whole blocks. What fills the last one stays at the end.
layout(set = 0, binding = 3) writeonly buffer Keys {
    uint keys[];
};

layout(set = 0, binding = 4) writeonly buffer Order {
    uint order[];
};

void main() {
    uint slot = gl_GlobalInvocationID.x;
    uint key = LAST_KEY;
    if (slot < particles.length()) {
        // Positive floats are in the order of their bits.
        float depth = max(dot(sprite_of(particles[slot]).position, view.forward), 1e-20);
        key = ~floatBitsToUint(depth) >> (31 - KEY_BITS) & LAST_KEY;
    }
    keys[slot] = key;
    order[slot] = slot;
}
