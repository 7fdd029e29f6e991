// A mesh's vertices, with how far each has come.
#version 460

#include "lib/motion_vertex.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 travelled;

void main() {
    Deformation deformation;
    position = project_vertex(placement_of(slot), deformation);
    travelled = travel();
}
