// Sorting, step 2, once for each digit of the keys from the lowest: a counting sort in three dispatches. Each thread
// takes a block in turn and uses no atomics, so equal keys keep their order and every run gives the same image.
#version 460

layout(local_size_x = 64) in;

const uint COUNT = 0;
const uint SCAN = 1;
const uint MOVE = 2;
layout(constant_id = 0) const uint STAGE = COUNT;

const uint DIGITS = 64;
const uint BLOCK = 128;

layout(set = 0, binding = 0) readonly buffer Keys {
    uint keys[];
};

layout(set = 0, binding = 1) readonly buffer Unsorted {
    uint unsorted[];
};

layout(set = 0, binding = 2) writeonly buffer Sorted {
    uint sorted[];
};

// A row for each block, with a count for each digit; then a row of totals.
layout(set = 0, binding = 3) buffer Counts {
    uint counts[];
};

layout(push_constant) uniform Digit {
    uint shift;
    uint blocks;
};

// Each count becomes the number of that digit in all earlier blocks.
void scan(uint digit) {
    uint total = 0;
    for (uint block = 0; block < blocks; block++) {
        uint count = counts[block * DIGITS + digit];
        counts[block * DIGITS + digit] = total;
        total += count;
    }
    counts[blocks * DIGITS + digit] = total;
}

void walk(uint block) {
    uint lower_digits = 0;
    for (uint digit = 0; digit < DIGITS; digit++) {
        counts[block * DIGITS + digit] = STAGE == COUNT ? 0 : counts[block * DIGITS + digit] + lower_digits;
        lower_digits += STAGE == COUNT ? 0 : counts[blocks * DIGITS + digit];
    }
    for (uint i = block * BLOCK; i < min((block + 1) * BLOCK, keys.length()); i++) {
        uint slot = unsorted[i];
        uint place = counts[block * DIGITS + (keys[slot] >> shift) % DIGITS]++;
        if (STAGE == MOVE) {
            sorted[place] = slot;
        }
    }
}

void main() {
    if (STAGE == SCAN) {
        scan(gl_GlobalInvocationID.x);
    } else if (gl_GlobalInvocationID.x < blocks) {
        walk(gl_GlobalInvocationID.x);
    }
}
