// Lays a receiver out flat in its cell of the lightmap.
#version 460

#include "lib/mesh_vertex.glsl"
#include "shadow/lightmap.glsl"

layout(location = 2) in vec3 local_normal;
layout(location = 4) in vec4 local_uvs;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;

void main() {
    Placement placement = placement_of(slot);
    position = place(placement, local_position);
    normal = normal_matrix(placement.linear) * local_normal;
    gl_Position = vec4(2.0 * (clamp(local_uvs.zw, 0.0, 1.0) * cell.xy + cell.zw) - 1.0, 0.0, 1.0);
}
