// The geometry of stencil shadow volumes. Each triangle casts a prism of its own, turned to face the light. Where
// prisms share a side, their signs cancel or add, so any mesh works, closed or not (Kim, Kim and Turk, "A Shadow Volume
// Algorithm for Opaque and Transparent Nonmanifold Casters", 2008).
#ifndef VOLUME_GLSL
#define VOLUME_GLSL

// A triangle in the world, as the mesh winds it.
struct Cap {
    float corners[9];
    uint faces_light;
};

// All instances of one mesh.
struct VolumeJob {
    uint first_cap;
    uint triangle_count;
    uint first_triangle; // In the welded meshes.
    uint first_vertex;
    uint first_instance; // In `order`.
    uint is_posed;
};

uint next_corner(uint corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

#endif
