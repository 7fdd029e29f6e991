// Shadow volumes, step 1: places every caster's welded triangles, and decides once which way each faces.
#version 460

#include "lib/placed_vertex.glsl"
#include "shadow/volume_jobs.glsl"

layout(local_size_x = 64) in;

layout(set = 0, binding = 3) readonly buffer Order {
    uint order[];
};

layout(set = 0, binding = 4) readonly buffer WeldedIndices {
    uint welded_indices[];
};

layout(set = 0, binding = 5) readonly buffer Positions {
    float positions[];
};

layout(set = 0, binding = 6) readonly buffer PosedPositions {
    float posed_positions[];
};

layout(set = 0, binding = 7) writeonly buffer Caps {
    Cap caps[];
};

// As `pose.comp` packs them.
layout(set = 0, binding = 8) readonly buffer Frames {
    uvec4 frames[];
};

layout(set = 0, binding = 9) readonly buffer PosedFrames {
    uvec4 posed_frames[];
};

// One dispatch serves the caps of one deformer.
layout(push_constant) uniform Source {
    vec4 light; // A position; with w = 0, the direction to the light.
    uint first_cap;
    uint cap_end;
};

vec3 normal_of(const VolumeJob job, uint vertex) {
    uvec2 halves = job.is_posed != 0 ? posed_frames[vertex].xy : frames[vertex].xy;
    return vec3(unpackSnorm2x16(halves.x), unpackSnorm2x16(halves.y).x);
}

void main() {
    uint cap = first_cap + gl_GlobalInvocationID.x;
    if (cap >= cap_end) {
        return;
    }
    VolumeJob job = job_of(cap);
    uint slot = order[job.first_instance + (cap - job.first_cap) / job.triangle_count];
    Placement placement = placement_of(slot);
    uint triangle = job.first_triangle + (cap - job.first_cap) % job.triangle_count;
    // `precise`, so that every triangle at a vertex gets the very same point.
    precise mat3 corners;
    for (uint corner = 0; corner < 3; corner++) {
        uint first = 3 * (job.first_vertex + welded_indices[3 * triangle + corner]);
        vec3 local = job.is_posed != 0
            ? vec3(posed_positions[first], posed_positions[first + 1], posed_positions[first + 2])
            : vec3(positions[first], positions[first + 1], positions[first + 2]);
        corners[corner] = placement.linear * local + placement.translation;
        if (DEFORMATION != RIGID) {
            vec3 normal = DEFORMATION == WOBBLE ? normal_of(job, first / 3) : vec3(0.0);
            corners[corner] += deform_placed(slot, placement, corners[corner], normal).offset;
        }
        for (uint axis = 0; axis < 3; axis++) {
            caps[cap].corners[3 * corner + axis] = corners[corner][axis];
        }
    }
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    caps[cap].faces_light = uint(dot(normal, light.xyz - corners[0] * light.w) > 0.0);
}
