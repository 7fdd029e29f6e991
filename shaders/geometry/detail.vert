// A mesh's vertices, with the label that culling gave their instance or cluster.
#version 460

#include "lib/mesh_vertex.glsl"

layout(set = 0, binding = 2) readonly buffer Labels {
    uint labels[];
};

layout(location = 0) out vec3 position;
layout(location = 1) flat out uint label;

void main() {
    Deformation deformation;
    position = project_vertex(placement_of(slot), deformation);
    label = labels[gl_InstanceIndex];
}
