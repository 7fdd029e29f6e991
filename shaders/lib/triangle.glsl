// An instance's vertices where they are now: posed, placed and deformed.
#ifndef TRIANGLE_GLSL
#define TRIANGLE_GLSL

#include "lib/deformed_vertex.glsl"
#include "lib/geometry.glsl"

layout(set = 3, binding = 80, std140) readonly buffer Deformers {
    Deformer deformers[];
};

// By slot.
layout(set = 3, binding = 81) readonly buffer FirstDeformed {
    uint first_deformed[];
};

layout(set = 3, binding = 82) readonly buffer DeformedVertices {
    DeformedVertex deformed_vertices[];
};

bool is_deformed(uint slot) {
    return (links[slot].flags & IS_DEFORMED) != 0;
}

Deformation deformation_of(uint slot, uint own_vertex) {
    return is_deformed(slot) ? unpack_deformation(deformed_vertices[first_deformed[slot] + own_vertex])
                             : Deformation(vec3(0.0), mat3(0.0));
}

vec3 position_of(uint slot, uint own_vertex) {
    Placement placement = placement_of(slot);
    vec3 position = place(placement, local_vertex(slot, own_vertex).position) + deformation_of(slot, own_vertex).offset;
#ifdef SEES_THINNED_INSTANCES
    return position;
#else
    return instances[slot].tint >> 24 == 0 ? position : thinned(slot, placement, position);
#endif
}

// The same from the instance's origin, as the structures of rays hold posed and deformed instances.
vec3 reshaped_position(uint slot, uint own_vertex) {
    return placement_of(slot).linear * local_vertex(slot, own_vertex).position
         + deformation_of(slot, own_vertex).offset;
}

mat3 corners_of(uint slot, uint triangle) {
    return mat3(position_of(slot, vertex_at(slot, 3 * triangle)), position_of(slot, vertex_at(slot, 3 * triangle + 1)),
                position_of(slot, vertex_at(slot, 3 * triangle + 2)));
}

#endif
