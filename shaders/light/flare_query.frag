// A query only counts samples.
#version 460
#pragma vertex_shader(light/flare.vert)

void main() {}
