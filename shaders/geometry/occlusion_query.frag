// A query only counts samples.
#version 460
#pragma vertex_shader(geometry/query_box.vert)

void main() {}
