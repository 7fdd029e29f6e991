// A point on a mesh, with all that surface() needs to know of it. `hit_from_varyings.glsl` and `hit_from_triangle.glsl`
// each make one. Its steps are the changes from this pixel or ray to the next two.
#ifndef HIT_GLSL
#define HIT_GLSL

#include "lib/material.glsl"
#include "lib/mesh_attributes.glsl"

// Two sets.
struct Uvs {
    vec4 value;
    vec4 dx;
    vec4 dy;
};

struct Hit {
    Material material;
    uint attributes; // Those that its mesh has.
    vec3 position;
    mat2x3 position_steps;
    vec3 to_viewer;
    vec3 geometric_normal; // Of the side that the viewer is on.
    bool is_front;
    vec3 normal; // These two are the front's, and are not normalised.
    vec4 tangent;
    Uvs uvs[1 + MORE_UV_PAIRS];
    vec4 color;
    vec3 tint;
    vec3 solid_position;
    mat2x3 solid_steps;
    float thickness_scale;
    bool has_waves;
    uint deformer; // For `DEFORMER_OF`, which comes with the function that makes the hit.
};

bool has_attribute(uint attributes, uint wanted) {
    return (attributes & wanted) != 0;
}

#endif
