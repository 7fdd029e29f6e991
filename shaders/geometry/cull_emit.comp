// Culling, step 3: the list of visible slots, an indirect draw for each batch and level, and one for each cluster.
#version 460

#include "geometry/culling.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool HAS_LABELS = false;

// The set bits before each word of the masks.
layout(set = 0, binding = 0) readonly buffer Ranks {
    uint ranks[];
};

layout(set = 0, binding = 1) writeonly buffer Visible {
    uint visible[];
};

// For each of those, its level, under the number of its cluster.
layout(set = 0, binding = 2) writeonly buffer Labels {
    uint labels[];
};

layout(set = 0, binding = 3) writeonly buffer Draws {
    DrawCommand draws[];
};

layout(set = 0, binding = 4) writeonly buffer ClusterDraws {
    DrawCommand cluster_draws[];
};

layout(set = 0, binding = 5) buffer Tallies {
    uint tallies[];
};

bool is_set(uint bit) {
    return (masks[bit / 32] >> (bit % 32) & 1) != 0;
}

uint rank_of(uint bit) {
    return ranks[bit / 32] + bitCount(masks[bit / 32] & ((1u << (bit % 32)) - 1));
}

uint list(uint bit, uint member, uint label) {
    uint rank = rank_of(bit);
    visible[rank] = members[member].slot;
    if (HAS_LABELS) {
        labels[rank] = label;
    }
    return rank;
}

// Of joinable batches that show, the first in a row within a word of the masks draws all of them.
uint joined_index_count(uint level, uint bit) {
    if (bit % 32 > 0 && level > 0 && levels[level - 1].joinable > 0 && is_set(bit - 1)) {
        return 0;
    }
    uint in_a_row = findLSB(~(masks[bit / 32] >> (bit % 32) >> 1));
    DrawCommand last = levels[level + min(in_a_row, levels[level].joinable)].draw;
    return last.first_index + last.index_count - levels[level].draw.first_index;
}

void emit_level(uint level) {
    DrawCommand draw = levels[level].draw;
    uint first_bit = view_number() * counts.view_bits + levels[level].first_bit;
    draw.first_instance = rank_of(first_bit);
    draw.instance_count = rank_of(first_bit + draw.instance_count) - draw.first_instance;
    draw.index_count = draw.instance_count > 0 ? joined_index_count(level, first_bit) : draw.index_count;
    draws[view_number() * counts.levels + level] = draw;
}

void emit_cluster(uint number) {
    Candidate found;
    find_candidate(number, found);
    MeshCluster cluster = mesh_clusters[found.cluster];
    uint rank = list(candidate_bit(number), found.member, cluster.level + (LEVEL_BITS + 1) * (1 + found.cluster));
    uint first = dense_runs[found.run].first_candidate;
    int vertex_offset = levels[batches[members[found.member].batch].first_level].draw.vertex_offset;
    cluster_draws[view_number() * counts.candidates + first + rank - rank_of(candidate_bit(first))]
        = DrawCommand(cluster.index_count, 1, cluster.first_index, vertex_offset, rank);
    atomicAdd(tallies[tally_place(counts.dense_runs + CLUSTERED_TRIANGLES)], cluster.index_count / 3);
}

void main() {
    uint number = gl_GlobalInvocationID.x;
    if (number < counts.members && (choice_of(number) & IS_TAKEN) != 0) {
        uint bit = member_bit(number, choice_of(number));
        if (is_set(bit)) {
            list(bit, number, choice_of(number) & LEVEL_BITS);
        }
    }
    if (number < counts.levels) {
        emit_level(number);
    }
    if (number < counts.dense_runs) {
        uint first_bit = candidate_bit(dense_runs[number].first_candidate);
        tallies[tally_place(number)] = rank_of(first_bit + dense_runs[number].capacity) - rank_of(first_bit);
    }
    if (number < counts.candidates && is_set(candidate_bit(number))) {
        emit_cluster(number);
    }
}
