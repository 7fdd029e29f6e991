// Stores how a deformer moves each vertex of a batch's instances, so that a ray needs none of the deformers' code.
#version 460

#include "lib/deformed_vertex.glsl"
#include "lib/geometry.glsl"
#include "lib/placed_vertex.glsl"

layout(local_size_x = 64) in;

layout(set = 0, binding = 2) readonly buffer Order {
    uint order[];
};

layout(set = 0, binding = 3) writeonly buffer FirstDeformed {
    uint first_deformed[];
};

layout(set = 0, binding = 4) writeonly buffer DeformedVertices {
    DeformedVertex deformed_vertices[];
};

layout(push_constant) uniform Batch {
    uint first_instance; // In `order`.
    uint instance_count;
    uint vertex_count; // Of each.
    uint first_output;
};

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread >= instance_count * vertex_count) {
        return;
    }
    uint slot = order[first_instance + thread / vertex_count];
    if (thread % vertex_count == 0) {
        first_deformed[slot] = first_output + thread;
    }
    Placement placement = placement_of(slot);
    LocalVertex local = local_vertex(slot, thread % vertex_count);
    Deformation deformation = deform_placed(slot, placement, place(placement, local.position), local.normal);
    deformed_vertices[first_output + thread] = pack_deformation(deformation);
}
