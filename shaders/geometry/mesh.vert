// A mesh's vertices, with all that surface() needs.
#version 460

#include "lib/mesh_vertex.glsl"

layout(location = 3) in vec4 local_tangent;
layout(location = 4) in vec4 local_uvs;
layout(location = 5) in vec4 local_color;
layout(location = 6) in vec3 rest_position;
// Not an array, in which Debian 12's validation layer finds attributes missing.
layout(location = 7) in vec4 local_uvs_1;
layout(location = 8) in vec4 local_uvs_2;
layout(location = 9) in vec4 local_uvs_3;
layout(location = 10) in vec4 local_uvs_4;
layout(location = 11) in vec4 local_uvs_5;
layout(location = 12) in vec4 local_uvs_6;

layout(location = 0) out vec4 position_and_scale;
layout(location = 1) out vec3 vertex_normal;
layout(location = 2) out vec4 vertex_tangent;
layout(location = 3) out vec4 uvs;
layout(location = 4) out vec4 vertex_color;
layout(location = 5) flat out vec3 instance_tint;
layout(location = 6) out vec3 solid_position;
layout(location = 7) out vec4 more_uvs[MORE_UV_PAIRS];

void main() {
    Placement placement = placement_of(slot);
    mat3 linear = placement.linear;
    float mean_scale = (length(linear[0]) + length(linear[1]) + length(linear[2])) / 3.0;
    Deformation deformation;
    // How far apart two faces across the normal end up, for each unit between them in the mesh.
    float area = length(cross(linear[1], linear[2]) * local_normal.x + cross(linear[2], linear[0]) * local_normal.y
                        + cross(linear[0], linear[1]) * local_normal.z);
    float thickness_scale = area > 0.0 ? abs(determinant(linear)) / area : mean_scale;
    position_and_scale = vec4(project_vertex(placement, deformation), thickness_scale);
    solid_position = CARRIES_SOLID ? rest_position * mean_scale : place(placement, local_position) + view.origin;
    // Waves turn the normal of each pixel instead.
    if (DEFORMATION != RIGID && DEFORMATION != WAVES) {
        linear += deformation.gradient * linear;
    }
    vertex_normal = safe_normalize(normal_matrix(linear) * local_normal);
    float handedness = determinant(linear) < 0.0 ? -local_tangent.w : local_tangent.w;
    vertex_tangent = vec4(safe_normalize(linear * local_tangent.xyz), handedness);
    uvs = local_uvs;
    if (HAS_MORE_UVS) {
        more_uvs = vec4[](local_uvs_1, local_uvs_2, local_uvs_3, local_uvs_4, local_uvs_5, local_uvs_6);
    }
    vertex_color = local_color;
    instance_tint = tint_of(slot);
}
