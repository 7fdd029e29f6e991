// The G-buffer of a scene in which nothing emits light.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "geometry/gbuffer_outputs.glsl"

void main() {
    store(fragment_surface(fragment_hit()));
}
