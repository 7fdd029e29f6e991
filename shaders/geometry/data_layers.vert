// A mesh's vertices, with its material, its instance and how far each has come.
#version 460

#include "lib/motion_vertex.glsl"
#include "lib/mesh_varyings.glsl"

layout(location = 14) out vec3 travelled;
layout(location = 15) flat out uint instance;

void main() {
    pass_varyings();
    travelled = travel();
    instance = slot;
}
