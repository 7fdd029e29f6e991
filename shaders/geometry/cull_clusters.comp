// Culling, step 2: a cluster is drawn if it is fine enough, its simplified group is not, and it may show. Each thread
// decides alone, and all that touch a group decide alike (Karis and others, "Nanite: A Deep Dive", 2021).
#version 460

#include "geometry/cull_view.glsl"

layout(local_size_x = 64) in;

struct ClusterGroup {
    vec3 low;
    float error; // Once simplified, in the mesh's units.
    vec3 high;
    float unused;
};

layout(set = 0, binding = 2) readonly buffer ClusterGroups {
    ClusterGroup cluster_groups[];
};

layout(set = 0, binding = 3) buffer Tallies {
    uint tallies[];
};

bool will_do(vec4 plane, uint number) {
    ClusterGroup group = cluster_groups[number];
    return group.error < tolerance_in(plane, group.low, group.high);
}

// In the mesh's own space, since no affine transform turns a back into a front.
bool shows_only_backs(const Placement placement, const MeshCluster cluster) {
    vec4 eye = cull_views[view_number()].eye;
    vec3 way = eye.w * cluster.center - inverse(placement.linear) * (eye.xyz - eye.w * placement.translation);
    float along = dot(way, cluster.cone.xyz);
    float across = length(cross(way, cluster.cone.xyz));
    float sine = cluster.cone.w;
    return sine < 1.0 && along * sqrt(max(1.0 - sine * sine, 0.0)) - across * sine > eye.w * length(cluster.half_size);
}

bool is_drawn(const Candidate candidate) {
    uint choice = choice_of(candidate.member);
    if ((choice & TESTS_CLUSTERS) == 0) {
        return false;
    }
    Member member = members[candidate.member];
    Placement placement = placement_from(member.slot, cull_views[view_number()].origin);
    MeshCluster cluster = mesh_clusters[candidate.cluster];
    vec4 plane = tolerance_plane(placement);
    bool is_fine_enough = cluster.level == (choice & LEVEL_BITS) || will_do(plane, cluster.source);
    if (!is_fine_enough || (cluster.is_coarsest == 0 && will_do(plane, cluster.group))) {
        return false;
    }
    Box box = Box(cluster.center, cluster.half_size);
    uint traits = batches[member.batch].traits;
    bool hides_backs = (traits & cull_views[view_number()].hides_backs_of) != 0;
    if (!is_in_frustum(placement, box) || (hides_backs && shows_only_backs(placement, cluster))) {
        return false;
    }
    if (SELECTION != BY_PYRAMID) {
        return true;
    }
    bool was_early = (choice & WAS_EARLY) != 0 && is_early(placement, box);
    return phase.is_late == 0 ? was_early : !was_early && shows_now(placement, box);
}

void settle_dense_member(uint dense) {
    uint member = dense_members[dense].x;
    uint choice = choice_of(member);
    if ((choice & HAS_CANDIDATES) == 0 || (choice & IS_TAKEN) == 0) {
        return;
    }
    if (has_room(dense, dense_runs[dense_members[dense].y])) {
        atomicAdd(tallies[tally_place(counts.dense_runs + CLUSTERED_INSTANCES)], 1);
    } else {
        set_bit(member_bit(member, choice));
    }
}

void main() {
    uint number = gl_GlobalInvocationID.x;
    if (number < counts.dense_members) {
        settle_dense_member(number);
    }
    Candidate candidate;
    if (number < counts.candidates && find_candidate(number, candidate) && is_drawn(candidate)) {
        set_bit(candidate_bit(number));
    }
}
