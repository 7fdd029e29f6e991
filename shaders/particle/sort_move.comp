// Sorting, step 3: moves each key and its slot behind all with a lower digit, and all before it with the same.
#version 460
#extension GL_EXT_control_flow_attributes : require

#include "particle/sort.glsl"

layout(local_size_x = DIGITS) in;

layout(set = 0, binding = 0) readonly buffer Keys {
    uvec4 keys[];
};

layout(set = 0, binding = 1) readonly buffer Order {
    uvec4 order[];
};

// Their prefix sums.
layout(set = 0, binding = 2) readonly buffer Counts {
    uint counts[];
};

layout(set = 0, binding = 3) writeonly buffer SortedKeys {
    uint sorted_keys[];
};

layout(set = 0, binding = 4) writeonly buffer SortedOrder {
    uint sorted_order[];
};

layout(push_constant) uniform Digit {
    uint shift;
};

// The threads are two teams.
const uint TEAM = DIGITS / 2;

// A row for each two digits, which take half a word each, and a column for each thread. The spare column keeps the
// rows in different banks.
shared uint tallies[DIGITS / 2][DIGITS + 1];

// Where each team's first key with each digit goes.
shared uint starts[2][DIGITS];

// The thread's own.
uint tally_of(uint digit) {
    return tallies[digit / 2][gl_LocalInvocationID.x] >> digit % 2 * 16 & 0xffff;
}

// Returns the tally before it.
uint count_one(uint digit) {
    uint half_word = digit % 2 * 16;
    uint word = tallies[digit / 2][gl_LocalInvocationID.x];
    tallies[digit / 2][gl_LocalInvocationID.x] = word + (1 << half_word);
    return word >> half_word & 0xffff;
}

// Each tally becomes the sum of those before it in its team.
void scan(uint row, uint team) {
    uint sum = 0;
    for (uint column = team * TEAM; column < (team + 1) * TEAM; column++) {
        uint word = tallies[row][column];
        tallies[row][column] = sum;
        sum += word;
    }
    // The first team knows how much later the second starts.
    uvec2 later = team == 0 ? uvec2(sum & 0xffff, sum >> 16) : uvec2(0);
    for (uint i = 0; i < 2; i++) {
        uint index = count_index(2 * row + i);
        starts[1 - team][2 * row + i] = counts[index] + later[i];
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint team = thread / TEAM;
    uint first = gl_GlobalInvocationID.x * (RUN / 4);
    for (uint row = 0; row < DIGITS / 2; row++) {
        tallies[row][thread] = 0;
    }
    uvec4 own_keys[RUN / 4];
    uint ranks[RUN / 4]; // A byte for each key: how many before it in the run have its digit.
    [[unroll]] for (uint four = 0; four < RUN / 4; four++) {
        own_keys[four] = keys[first + four];
        uvec4 digits = digits_of(own_keys[four], shift);
        ranks[four] = 0;
        [[unroll]] for (uint i = 0; i < 4; i++) {
            ranks[four] |= count_one(digits[i]) << 8 * i;
        }
    }
    barrier();
    scan(thread % TEAM, team);
    barrier();
    bool has_more_digits = LAST_KEY >> shift >= DIGITS;
    [[unroll]] for (uint four = 0; four < RUN / 4; four++) {
        uvec4 slots = order[first + four];
        uvec4 digits = digits_of(own_keys[four], shift);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            uint place = starts[team][digits[i]] + tally_of(digits[i]) + (ranks[four] >> 8 * i & 0xff);
            sorted_order[place] = slots[i];
            if (has_more_digits) {
                sorted_keys[place] = own_keys[four][i];
            }
        }
    }
}
