// The depth of glass without holes, which needs no material.
#version 460
#pragma vertex_shader(geometry/position.vert)

#include "light/layer_depth.glsl"

void main() {
    insert_depth();
}
