// Culling, step 1: whether a view takes an instance, and the coarsest level of detail that will do for all of it.
#version 460

#include "geometry/cull_view.glsl"

layout(local_size_x = 64) in;

// For each occlusion group.
layout(set = 0, binding = 2) readonly buffer SamplesBefore {
    uint samples_before[];
};

layout(set = 0, binding = 3) readonly buffer SamplesNow {
    uint samples_now[];
};

uint level_of(const Batch batch, const Placement placement, const Box box) {
    float tolerance = tolerance_in(tolerance_plane(placement), box.center - box.half_size, box.center + box.half_size);
    uint level = 0;
    while (level + 1 < batch.level_count && levels[batch.first_level + level + 1].error < tolerance) {
        level++;
    }
    return level;
}

bool is_selected(uint group) {
    return phase.is_late == 0 ? samples_before[group] > 0 : samples_before[group] == 0 && samples_now[group] > 0;
}

uint choose(const Member member, const Batch batch) {
    uint slot = member.slot;
    Placement placement = placement_from(slot, cull_views[view_number()].origin);
    Box box = Box(instances[slot].center, instances[slot].half_size);
    float thinned = cull_views[view_number()].thinning * share_of_range(slot, place(placement, box.center));
    if (thinned >= 1.0 || !is_in_frustum(placement, box)
        || (SELECTION == BY_QUERIES && !is_selected(member.occlusion_group))) {
        return 0;
    }
    uint level = level_of(batch, placement, box);
    // Candidates do not depend on the pyramids, so that both phases have room for the same members.
    bool has_candidates = levels[batch.first_level + level].candidates > 0 && cull_views[view_number()].tolerance > 0.0;
    uint choice = level | (has_candidates ? HAS_CANDIDATES : 0);
    if (SELECTION != BY_PYRAMID) {
        return choice | IS_TAKEN | TESTS_CLUSTERS;
    }
    bool may_be_hidden = (batch.traits & MAY_BE_HIDDEN) != 0;
    bool was_early = !may_be_hidden || is_early(placement, box);
    if (phase.is_late == 0) {
        return choice | (was_early ? IS_TAKEN | TESTS_CLUSTERS | WAS_EARLY : 0);
    }
    bool is_due = may_be_hidden && (has_candidates || !was_early) && shows_now(placement, box);
    return choice | (is_due ? TESTS_CLUSTERS | (was_early ? WAS_EARLY : IS_TAKEN) : 0);
}

void main() {
    uint member = gl_GlobalInvocationID.x;
    if (member >= counts.members) {
        return;
    }
    Batch batch = batches[members[member].batch];
    uint choice = choose(members[member], batch);
    choices[view_number() * counts.members + member] = choice;
    if ((choice & HAS_CANDIDATES) != 0) {
        uint candidates = levels[batch.first_level + (choice & LEVEL_BITS)].candidates;
        offsets[offset_place(batch.first_dense + member - batch.first_member)] = candidates;
    } else if ((choice & IS_TAKEN) != 0) {
        set_bit(member_bit(member, choice));
    }
}
