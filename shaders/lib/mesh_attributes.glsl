// The attributes that a mesh can have, beside positions.
#ifndef MESH_ATTRIBUTES_GLSL
#define MESH_ATTRIBUTES_GLSL

const uint NORMALS = 1;
const uint TANGENTS = 2;
const uint UVS = 4;
const uint MORE_UVS = 8; // Than two sets.
const uint COLORS = 16;
const uint SECOND_UVS_ALONE = 32;

const uint MORE_UV_PAIRS = 6;

#endif
