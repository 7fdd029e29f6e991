// Sorting, step 3: each count becomes the sum of those before it in its span. A second dispatch does the same to the
// spans' totals.
#version 460

#include "particle/sort.glsl"

// A thread has this many counts, a row this many threads, and a span this many rows.
const uint FAN = 8;

layout(local_size_x = SPAN / FAN) in;

layout(set = 0, binding = 0) buffer Counts {
    uint counts[];
};

layout(set = 0, binding = 1) writeonly buffer Totals {
    uint totals[];
};

shared uint of_threads[FAN * FAN];
shared uint of_rows[FAN];

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint row = thread / FAN;
    uint first = gl_GlobalInvocationID.x * FAN;
    uint own_before[FAN];
    uint own = 0;
    for (uint i = 0; i < FAN; i++) {
        own_before[i] = own;
        own += first + i < counts.length() ? counts[first + i] : 0;
    }
    of_threads[thread] = own;
    barrier();

    uint before = 0;
    for (uint other = row * FAN; other < thread; other++) {
        before += of_threads[other];
    }
    if (thread % FAN == FAN - 1) {
        of_rows[row] = before + own;
    }
    barrier();

    for (uint other = 0; other < row; other++) {
        before += of_rows[other];
    }
    for (uint i = 0; i < FAN && first + i < counts.length(); i++) {
        counts[first + i] = before + own_before[i];
    }
    if (thread == FAN * FAN - 1) {
        totals[gl_WorkGroupID.x] = before + own;
    }
}
