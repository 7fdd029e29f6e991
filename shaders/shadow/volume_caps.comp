// Shadow volumes, step 1: places every caster's welded triangles, and decides once which way each faces.
#version 460

#include "lib/instance.glsl"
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

layout(push_constant) uniform Source {
    vec4 light; // A position; with w = 0, the direction to the light.
    uint cap_count;
};

void main() {
    uint cap = gl_GlobalInvocationID.x;
    if (cap >= cap_count) {
        return;
    }
    VolumeJob job = job_of(cap);
    Placement placement = placement_of(order[job.first_instance + (cap - job.first_cap) / job.triangle_count]);
    uint triangle = job.first_triangle + (cap - job.first_cap) % job.triangle_count;
    // `precise`, so that every triangle at a vertex gets the very same point.
    precise mat3 corners;
    for (uint corner = 0; corner < 3; corner++) {
        uint first = 3 * (job.first_vertex + welded_indices[3 * triangle + corner]);
        vec3 local = job.is_posed != 0
            ? vec3(posed_positions[first], posed_positions[first + 1], posed_positions[first + 2])
            : vec3(positions[first], positions[first + 1], positions[first + 2]);
        corners[corner] = placement.linear * local + placement.translation;
        for (uint axis = 0; axis < 3; axis++) {
            caps[cap].corners[3 * corner + axis] = corners[corner][axis];
        }
    }
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    caps[cap].faces_light = uint(dot(normal, light.xyz - corners[0] * light.w) > 0.0);
}
