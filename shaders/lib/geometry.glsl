// The table of meshes, and their vertices as `gpu_scene/meshes.rs` lays them out. Posed instances have their own.
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL

#include "lib/mesh_attributes.glsl"
#include "lib/world_vertex.glsl"

struct MeshRow {
    uint first_index;
    uint attributes;
};

layout(set = 3, binding = 50) readonly buffer Meshes {
    MeshRow meshes[];
};

layout(set = 3, binding = 51) readonly buffer Indices {
    uint indices[];
};

layout(set = 3, binding = 52) readonly buffer Positions {
    float positions[];
};

layout(set = 3, binding = 53) readonly buffer Frames {
    uvec4 frames[];
};

// Three for each vertex: two UV sets and a colour.
layout(set = 3, binding = 54) readonly buffer Paints {
    uvec2 paints[];
};

layout(set = 3, binding = 55) readonly buffer MoreUvPairs {
    vec4 more_uv_pairs[];
};

layout(set = 3, binding = 56) readonly buffer PosedPositions {
    float posed_positions[];
};

layout(set = 3, binding = 57) readonly buffer PosedFrames {
    uvec4 posed_frames[];
};

layout(set = 3, binding = 58) readonly buffer PosedPaints {
    uvec2 posed_paints[];
};

layout(set = 3, binding = 59) readonly buffer PosedMoreUvPairs {
    vec4 posed_more_uv_pairs[];
};

layout(set = 3, binding = 60) readonly buffer RestPositions {
    float rest_positions[];
};

#define VEC3_AT(floats, vertex) vec3(floats[3 * vertex], floats[3 * vertex + 1], floats[3 * vertex + 2])

bool is_posed(uint slot) {
    return (links[slot].flags & IS_POSED) != 0;
}

// The vertex at a corner of the instance's mesh, among that mesh's own.
uint vertex_at(uint slot, uint corner) {
    return indices[meshes[links[slot].mesh].first_index + corner];
}

LocalVertex local_vertex(uint slot, uint own_vertex) {
    uint vertex = links[slot].first_vertex + own_vertex;
    vec3 position = is_posed(slot) ? VEC3_AT(posed_positions, vertex) : VEC3_AT(positions, vertex);
    uvec4 frame = is_posed(slot) ? posed_frames[vertex] : frames[vertex];
    return LocalVertex(position, vec3(unpackSnorm2x16(frame.x), unpackSnorm2x16(frame.y).x),
                       vec4(unpackSnorm2x16(frame.z), unpackSnorm2x16(frame.w)),
                       is_posed(slot) ? VEC3_AT(rest_positions, vertex) : position);
}

uvec2 paint_at(uint slot, uint own_vertex, uint part) {
    uint place = 3 * (links[slot].first_vertex + own_vertex) + part;
    return is_posed(slot) ? posed_paints[place] : paints[place];
}

vec4 uvs_at(uint slot, uint own_vertex) {
    return uintBitsToFloat(uvec4(paint_at(slot, own_vertex, 0), paint_at(slot, own_vertex, 1)));
}

vec4 color_at(uint slot, uint own_vertex) {
    uvec2 halves = paint_at(slot, own_vertex, 2);
    return vec4(unpackUnorm2x16(halves.x), unpackUnorm2x16(halves.y));
}

vec4 more_uvs_at(uint slot, uint own_vertex, uint pair) {
    uint place = MORE_UV_PAIRS * (links[slot].first_vertex + own_vertex) + pair;
    return is_posed(slot) ? posed_more_uv_pairs[place] : more_uv_pairs[place];
}

#endif
