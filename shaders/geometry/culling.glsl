// What the steps of culling share. Each view has a bit for every instance at every level of detail, and one for every
// cluster that it tests. Counting the set bits gives each its place in a list, in an order that never changes.
#ifndef CULLING_GLSL
#define CULLING_GLSL

// VkDrawIndexedIndirectCommand.
struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

// An instance, in the order of batches.
struct Member {
    uint slot;
    uint batch;
    uint occlusion_group;
};

const uint IS_ONE_SIDED = 1;
const uint IS_SOLID = 2; // Closed, and without holes.
const uint MAY_BE_HIDDEN = 4;

struct Batch {
    uint first_member;
    uint first_level;
    uint level_count;
    uint first_cluster;
    uint first_dense; // Members that have clusters are numbered again, as dense ones.
    uint traits;
};

// A batch at one level of detail.
struct BatchLevel {
    DrawCommand draw; // Of all its members.
    uint first_bit;
    float error;     // In the mesh's units.
    uint candidates; // The clusters of this and all coarser levels, or 0 if it is drawn whole.
    uint joinable;   // How many of the following batches can share its draw. They all have one member and one level.
};

// A mesh's clusters begin with the coarsest.
struct MeshCluster {
    vec3 center;
    uint first_index;
    vec3 half_size;
    uint index_count;
    vec4 cone;   // The axis of its normals, and the sine of their widest angle from it.
    uint level;
    uint source; // The group that it was simplified from,
    uint group;  // and the one that it is in.
    uint is_coarsest;
};

// A run that has dense members, and its room for their candidates.
struct DenseRun {
    uint first_dense;
    uint end_dense;
    uint first_candidate;
    uint capacity;
};

// What a view has chosen for a member. The level is in the lowest bits.
const uint LEVEL_BITS = 15;
const uint IS_TAKEN = 16;        // In this phase, if it is drawn whole.
const uint HAS_CANDIDATES = 32;
const uint TESTS_CLUSTERS = 64;  // In this phase.
const uint WAS_EARLY = 128;      // It passed the last frame's pyramid.

// After each view's count of draws for every dense run.
const uint CLUSTERED_TRIANGLES = 0;
const uint CLUSTERED_INSTANCES = 1;
const uint TOTALS = 2;

layout(set = 0, binding = 80) uniform CullCounts {
    uint members;
    uint levels;
    uint dense_members;
    uint dense_runs;
    uint candidates;
    uint member_bits;
    uint view_bits; // Whole words, with at least one bit to spare.
} counts;

layout(set = 0, binding = 81) readonly buffer Members {
    Member members[];
};

layout(set = 0, binding = 82) readonly buffer Batches {
    Batch batches[];
};

layout(set = 0, binding = 83) readonly buffer Levels {
    BatchLevel levels[];
};

layout(set = 0, binding = 84) readonly buffer MeshClusters {
    MeshCluster mesh_clusters[];
};

// The member and the dense run of each.
layout(set = 0, binding = 85) readonly buffer DenseMembers {
    uvec2 dense_members[];
};

layout(set = 0, binding = 86) readonly buffer DenseRuns {
    DenseRun dense_runs[];
};

// These three go view after view, and a step has a row of threads for each view.
layout(set = 0, binding = 87) buffer Choices {
    uint choices[];
};

layout(set = 0, binding = 88) buffer Masks {
    uint masks[];
};

// For each dense member and one more: first its candidates, and then those of all before it.
layout(set = 0, binding = 89) buffer Offsets {
    uint offsets[];
};

uint view_number() {
    return gl_GlobalInvocationID.y;
}

uint choice_of(uint member) {
    return choices[view_number() * counts.members + member];
}

uint offset_place(uint dense) {
    return view_number() * (counts.dense_members + 1) + dense;
}

uint member_bit(uint member, uint choice) {
    uint batch = members[member].batch;
    uint first_bit = levels[batches[batch].first_level + (choice & LEVEL_BITS)].first_bit;
    return view_number() * counts.view_bits + first_bit + member - batches[batch].first_member;
}

uint candidate_bit(uint candidate) {
    return view_number() * counts.view_bits + counts.member_bits + candidate;
}

void set_bit(uint bit) {
    atomicOr(masks[bit / 32], 1u << (bit % 32));
}

uint tally_place(uint number) {
    return view_number() * (counts.dense_runs + TOTALS) + number;
}

// Members without room for their candidates are drawn whole. So is all that follows a sum that has saturated.
bool has_room(uint dense, const DenseRun run) {
    uint end = offsets[offset_place(dense + 1)];
    return end != ~0u && end - offsets[offset_place(run.first_dense)] <= run.capacity;
}

struct Candidate {
    uint run;
    uint member;
    uint cluster;
};

// False where the room is not used.
bool find_candidate(uint number, out Candidate found) {
    found = Candidate(0, 0, 0);
    for (uint end = counts.dense_runs; end - found.run > 1;) {
        uint middle = (found.run + end) / 2;
        bool is_past = dense_runs[middle].first_candidate > number;
        end = is_past ? middle : end;
        found.run = is_past ? found.run : middle;
    }
    DenseRun run = dense_runs[found.run];
    uint start = offsets[offset_place(run.first_dense)];
    uint wanted = number - run.first_candidate;
    if (wanted >= offsets[offset_place(run.end_dense)] - start) {
        return false;
    }
    uint dense = run.first_dense;
    for (uint end = run.end_dense; end - dense > 1;) {
        uint middle = (dense + end) / 2;
        bool is_past = offsets[offset_place(middle)] - start > wanted;
        end = is_past ? middle : end;
        dense = is_past ? dense : middle;
    }
    found.member = dense_members[dense].x;
    found.cluster = batches[members[found.member].batch].first_cluster + start + wanted - offsets[offset_place(dense)];
    return has_room(dense, run);
}

#endif
