// A decal's box, and the way from the world into it.
#version 460

#include "lib/mesh_vertex.glsl"

layout(location = 0) flat out vec3 middle;
layout(location = 1) flat out vec3 instance_tint;
layout(location = 2) flat out uint material_number;
layout(location = 3) flat out mat3 box_from_world; // The box runs from -0.5 to 0.5.

void main() {
    Placement placement = placement_of(slot);
    Deformation deformation;
    project_vertex(placement, deformation);
    middle = placement.translation;
    instance_tint = tint_of(slot);
    material_number = links[slot].material;
    box_from_world = inverse(placement.linear);
}
