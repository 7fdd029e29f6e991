// A caster with holes in it.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/fragment_surface.glsl"

void main() {
    cut_out(fragment_surface(fragment_hit()));
}
