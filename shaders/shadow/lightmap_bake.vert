// Lays a receiver out flat in its cell of the lightmap.
#version 460

#include "lib/mesh_vertex.glsl"
#include "shadow/lightmap.glsl"

layout(location = 4) in vec4 local_uvs;

layout(location = 0) out vec3 position;

void main() {
    position = place(placement_of(slot), local_position);
    gl_Position = vec4(2.0 * (clamp(local_uvs.zw, 0.0, 1.0) * cell.xy + cell.zw) - 1.0, 0.0, 1.0);
}
