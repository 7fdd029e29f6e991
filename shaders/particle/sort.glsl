// A radix sort, from the lowest digit of the keys (Satish et al., "Designing Efficient Sorting Algorithms for Manycore
// GPUs", 2009). A workgroup takes a block of keys, and each of its threads a run of neighbours. No place follows from
// the order of atomics, so equal keys keep their order and every run gives the same image.
#ifndef SORT_GLSL
#define SORT_GLSL

const uint KEY_BITS = 24;
const uint LAST_KEY = (1 << KEY_BITS) - 1;

// A workgroup has a thread for each.
const uint DIGITS = 64;

// In keys.
const uint RUN = 32;
const uint BLOCK = DIGITS * RUN;

uvec4 digits_of(uvec4 keys, uint shift) {
    return keys >> shift & DIGITS - 1;
}

// All blocks' counts of one digit come before those of the next, so their running sum is a place in the sorted list.
uint count_index(uint digit) {
    return digit * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

#endif
