// A solid caster leaves only its depth.
#version 460
#pragma vertex_shader(geometry/position.vert)

void main() {}
