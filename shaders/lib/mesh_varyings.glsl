// A mesh's vertex, with all that surface() needs.
#ifndef MESH_VARYINGS_GLSL
#define MESH_VARYINGS_GLSL

#include "lib/mesh_attributes.glsl"
#include "lib/mesh_vertex.glsl"
#include "lib/world_vertex.glsl"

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
layout(location = 7) flat out uint material_number;
layout(location = 8) out vec4 more_uvs[MORE_UV_PAIRS];

void pass_varyings() {
    Placement placement = placement_of(slot);
    Deformation deformation;
    vec3 position = project_vertex(placement, deformation);
    LocalVertex local = LocalVertex(local_position, local_normal, local_tangent, rest_position);
    // Waves turn the normal of each pixel instead.
    bool is_turned = DEFORMATION != RIGID && DEFORMATION != WAVES;
    WorldVertex v = world_vertex(placement, local, is_turned, deformation.gradient, CARRIES_SOLID);
    position_and_scale = vec4(position, v.thickness_scale);
    vertex_normal = v.normal;
    if ((VARIED & TANGENTS) != 0) {
        vertex_tangent = v.tangent;
    }
    if (VARIES_SOLID_POSITION) {
        solid_position = v.solid_position;
    }
    if ((VARIED & (UVS | SECOND_UVS_ALONE)) != 0) {
        uvs = local_uvs;
    }
    if ((VARIED & MORE_UVS) != 0) {
        more_uvs = vec4[](local_uvs_1, local_uvs_2, local_uvs_3, local_uvs_4, local_uvs_5, local_uvs_6);
    }
    if ((VARIED & COLORS) != 0) {
        vertex_color = local_color;
    }
    instance_tint = tint_of(slot);
    material_number = links[slot].material;
}

#endif
