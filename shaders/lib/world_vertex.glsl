// How an instance carries a vertex's attributes into the world, for draws and rays alike.
#ifndef WORLD_VERTEX_GLSL
#define WORLD_VERTEX_GLSL

#include "lib/instance.glsl"

struct LocalVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec3 rest_position; // Before posing.
};

struct WorldVertex {
    vec3 normal;
    vec4 tangent;
    vec3 solid_position;
    float thickness_scale; // How far apart two faces across the normal end up, for each unit between them in the mesh.
};

// `gradient` is a deformation's, and counts if `is_turned`. What `carries_solid` has solid textures fixed to its rest
// pose, and the others to the world.
WorldVertex world_vertex(const Placement placement, const LocalVertex local, bool is_turned, mat3 gradient,
                         bool carries_solid) {
    WorldVertex v;
    mat3 linear = placement.linear;
    float mean_scale = (length(linear[0]) + length(linear[1]) + length(linear[2])) / 3.0;
    float area = length(cross(linear[1], linear[2]) * local.normal.x + cross(linear[2], linear[0]) * local.normal.y
                        + cross(linear[0], linear[1]) * local.normal.z);
    v.thickness_scale = area > 0.0 ? abs(determinant(linear)) / area : mean_scale;
    v.solid_position = carries_solid ? local.rest_position * mean_scale
                                     : place(placement, local.position) + view.origin;
    if (is_turned) {
        linear += gradient * linear;
    }
    v.normal = safe_normalize(normal_matrix(linear) * local.normal);
    float handedness = determinant(linear) < 0.0 ? -local.tangent.w : local.tangent.w;
    v.tangent = vec4(safe_normalize(linear * local.tangent.xyz), handedness);
    return v;
}

#endif
