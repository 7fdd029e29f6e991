// Culling, step 1: one bit for each instance whose box is not wholly outside a plane of the frustum, or thinned away.
// Each level of detail has a mask of its own, and an instance is in that of the coarsest level that will do.
#version 460

#include "lib/instance.glsl"

layout(local_size_x = 64) in;

// Slots, sorted by batch.
layout(set = 0, binding = 2) readonly buffer Order {
    uint order[];
};

layout(set = 0, binding = 3) writeonly buffer Masks {
    uint masks[];
};

// Occlusion culling draws in two phases; see `occlusion.rs`. Otherwise these three are not read.
const uint EVERYTHING = 0;
const uint SEEN_BEFORE = 1;
const uint NEWLY_SEEN = 2;
layout(constant_id = 0) const uint SELECTION = EVERYTHING;

// In the same order as `order`.
layout(set = 0, binding = 4) readonly buffer Groups {
    uint groups[];
};

layout(set = 0, binding = 5) readonly buffer SamplesBefore {
    uint samples_before[];
};

layout(set = 0, binding = 6) readonly buffer SamplesNow {
    uint samples_now[];
};

layout(constant_id = 1) const bool PICKS_LEVELS = false;

// In the same order as `order`.
layout(set = 0, binding = 7) readonly buffer BatchOf {
    uint batch_of[];
};

// For each batch, how far its levels stray, in the mesh's units.
layout(set = 0, binding = 8) readonly buffer Errors {
    vec4 errors[];
};

layout(push_constant) uniform Frustum {
    vec4 planes[6]; // Inside is not negative, so a plane of zeros passes everything.
    uint instance_count;
    float tolerance; // In metres, where the clip position's w is 1.
};

bool is_visible(uint slot) {
    Placement placement = placement_of(slot);
    vec3 center = place(placement, instances[slot].center);
    vec3 half_size = instances[slot].half_size;
    bool inside = remoteness(slot, center) < 1.0;
    for (int i = 0; i < 6; i++) {
        float reach = dot(abs(planes[i].xyz * placement.linear), half_size);
        inside = inside && dot(planes[i], vec4(center, 1.0)) + reach >= 0.0;
    }
    return inside;
}

bool is_selected(uint place) {
    if (SELECTION == EVERYTHING) {
        return true;
    }
    uint group = groups[place];
    return SELECTION == SEEN_BEFORE ? samples_before[group] > 0 : samples_before[group] == 0 && samples_now[group] > 0;
}

// By the nearest corner of the box, and the most that the transform stretches an axis.
uint level_of(uint slot, uint batch) {
    Placement placement = placement_of(slot);
    mat3 linear = placement.linear;
    vec4 depth_plane = transpose(view.clip_from_world)[3];
    float nearest = dot(depth_plane, vec4(place(placement, instances[slot].center), 1.0))
                  - dot(abs(depth_plane.xyz * linear), instances[slot].half_size);
    float stretch = max_of(vec3(length(linear[0]), length(linear[1]), length(linear[2])));
    uvec3 will_do = uvec3(lessThan(errors[batch].yzw, vec3(min(tolerance * nearest / stretch, 1e30))));
    return will_do.x + will_do.y + will_do.z;
}

void main() {
    uint word = gl_GlobalInvocationID.x;
    uint words = masks.length() / 4;
    if (word >= words) {
        return;
    }
    uvec4 mask = uvec4(0);
    for (uint bit = 0; bit < 32 && 32 * word + bit < instance_count; bit++) {
        uint entry = 32 * word + bit;
        if (is_selected(entry) && is_visible(order[entry])) {
            uint level = PICKS_LEVELS ? level_of(order[entry], batch_of[entry]) : 0;
            mask |= uvec4(equal(uvec4(level), uvec4(0, 1, 2, 3))) << bit;
        }
    }
    for (uint level = 0; level < 4; level++) {
        masks[level * words + word] = mask[level];
    }
}
