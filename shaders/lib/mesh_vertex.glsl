// Where a mesh's vertex lands. Every pass that draws meshes asks here, so that they agree on depth.
#ifndef MESH_VERTEX_GLSL
#define MESH_VERTEX_GLSL

#include "lib/instance.glsl"

layout(location = 0) in uint slot;
layout(location = 1) in vec3 local_position;

invariant gl_Position;

vec3 project_vertex(Placement placement) {
    vec3 position = place(placement, local_position);
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    gl_PointSize = 1.0;
    return position;
}

#endif
