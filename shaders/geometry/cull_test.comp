// Culling, step 1: one bit for each instance whose box is not wholly outside a plane of the frustum, or thinned away.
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

layout(push_constant) uniform Frustum {
    vec4 planes[6]; // Inside is not negative, so a plane of zeros passes everything.
    uint instance_count;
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

void main() {
    uint word = gl_GlobalInvocationID.x;
    if (word >= masks.length()) {
        return;
    }
    uint mask = 0;
    for (uint bit = 0; bit < 32 && 32 * word + bit < instance_count; bit++) {
        mask |= uint(is_selected(32 * word + bit) && is_visible(order[32 * word + bit])) << bit;
    }
    masks[word] = mask;
}
