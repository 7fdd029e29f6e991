// A mesh's vertices, with its material and how far each has come.
#version 460

#include "lib/motion_vertex.glsl"
#include "lib/mesh_varyings.glsl"

layout(location = 14) out vec3 travelled;

void main() {
    pass_varyings();
    travelled = travel();
}
