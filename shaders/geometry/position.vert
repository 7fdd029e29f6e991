// A mesh's vertices, for passes that need no material.
#version 460

#include "lib/mesh_vertex.glsl"

void main() {
    Deformation deformation;
    project_vertex(placement_of(slot), deformation);
}
