// The table of instances, by slot.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

#include "lib/view.glsl"

const uint IS_POSED = 1;    // It has vertices of its own.
const uint IS_MIRRORED = 2; // Its triangles wind the other way.
const uint IS_MOVING = 4;
const uint IS_DEFORMED = 8;
const uint DEFORMER_SHIFT = 8; // The bits above these hold its deformer's number.

// A thinned instance sinks away over this last share of its distance.
const float SINKING_SHARE = 0.2;

struct Instance {
    vec4 rows[3]; // Of its transform.
    vec3 center;  // Of its box, in its own space.
    uint tint;    // Square roots of red, green and blue, in 8 bits each; then how far it is drawn.
    vec3 half_size;
    float root;   // From its own origin up to its entity's.
};

// A table apart, so that the most instances that a scene may have fit into one storage buffer.
struct InstanceLinks {
    uint mesh;
    uint material;
    uint first_vertex; // Its mesh's, unless it is posed.
    uint flags;
};

layout(set = 3, binding = 8) readonly buffer Instances {
    Instance instances[];
};

layout(set = 3, binding = 9) readonly buffer Links {
    InstanceLinks links[];
};

struct Placement {
    mat3 linear;
    vec3 translation;
};

Placement placement_from(uint slot, vec3 origin) {
    mat4x3 transform = transpose(mat3x4(instances[slot].rows[0], instances[slot].rows[1], instances[slot].rows[2]));
    return Placement(mat3(transform), transform[3] - origin);
}

Placement placement_of(uint slot) {
    return placement_from(slot, view.origin);
}

vec3 place(const Placement placement, vec3 position) {
    return placement.linear * position + placement.translation;
}

vec3 tint_of(uint slot) {
    vec3 root = unpackUnorm4x8(instances[slot].tint).rgb;
    return root * root;
}

// A thinned instance is gone at 1.
float share_of_range(uint slot, vec3 center) {
    uint code = instances[slot].tint >> 24;
    return code == 0 ? 0.0 : length(center) * exp2(2.0 - float(code) / 16.0);
}

// Lights, which have no perspective here, see all instances.
float remoteness(uint slot, vec3 center) {
    return view.perspective * share_of_range(slot, center);
}

vec3 thinned(uint slot, const Placement placement, vec3 position) {
    vec3 center = instances[slot].center;
    vec3 foot = place(placement, center - vec3(0.0, instances[slot].half_size.y, 0.0));
    return mix(foot, position, saturate((1.0 - remoteness(slot, place(placement, center))) / SINKING_SHARE));
}

#endif
