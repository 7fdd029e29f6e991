// Each count becomes the sum of those before it in its span, and each span gets its total. Sums saturate.
#version 460

// A thread has this many counts, a row this many threads, and a span this many rows.
const uint FAN = 8;

layout(local_size_x = FAN * FAN) in;

// The counts are those of the set bits in `words`.
layout(constant_id = 0) const bool COUNTS_BITS = false;

layout(set = 0, binding = 0) buffer Counts {
    uint counts[];
};

layout(set = 0, binding = 1) writeonly buffer Totals {
    uint totals[];
};

layout(set = 0, binding = 2) readonly buffer Words {
    uint words[];
};

shared uint of_threads[FAN * FAN];
shared uint of_rows[FAN];

uint add(uint a, uint b) {
    return a + min(b, ~a);
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint row = thread / FAN;
    uint first = gl_GlobalInvocationID.x * FAN;
    uint own_before[FAN];
    uint own = 0;
    for (uint i = 0; i < FAN; i++) {
        own_before[i] = own;
        if (first + i < counts.length()) {
            own = add(own, COUNTS_BITS ? bitCount(words[first + i]) : counts[first + i]);
        }
    }
    of_threads[thread] = own;
    barrier();

    uint before = 0;
    for (uint other = row * FAN; other < thread; other++) {
        before = add(before, of_threads[other]);
    }
    if (thread % FAN == FAN - 1) {
        of_rows[row] = add(before, own);
    }
    barrier();

    for (uint other = 0; other < row; other++) {
        before = add(before, of_rows[other]);
    }
    for (uint i = 0; i < FAN && first + i < counts.length(); i++) {
        counts[first + i] = add(before, own_before[i]);
    }
    if (thread == FAN * FAN - 1) {
        totals[gl_WorkGroupID.x] = add(before, own);
    }
}
