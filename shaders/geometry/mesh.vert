// A mesh's vertices, for passes that need its material.
#version 460

#include "lib/mesh_varyings.glsl"

void main() {
    pass_varyings();
}
