// Culling, step 2: how many visible instances come before each word of the mask.
// Appending with an atomic would save this step, but the order of instances would then differ from run to run.
#version 460

const uint THREADS = 128;
layout(local_size_x = THREADS) in;

layout(set = 0, binding = 0) readonly buffer Masks {
    uint masks[];
};

layout(set = 0, binding = 1) writeonly buffer Ranks {
    uint ranks[];
};

shared uint totals[THREADS];

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint share = (masks.length() + THREADS - 1) / THREADS;
    uint first = thread * share;
    uint end = min(first + share, masks.length());
    uint total = 0;
    for (uint word = first; word < end; word++) {
        total += bitCount(masks[word]);
    }
    totals[thread] = total;
    barrier();

    uint rank = 0;
    for (uint earlier = 0; earlier < thread && first < end; earlier++) {
        rank += totals[earlier];
    }
    for (uint word = first; word < end; word++) {
        ranks[word] = rank;
        rank += bitCount(masks[word]);
    }
}
