// A caster with holes in it.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/surface.glsl"

void main() {
    cut_out(surface());
}
