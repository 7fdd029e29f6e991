// Where a mesh's vertex lands. Every pass that draws meshes asks here, so that they agree on depth.
#ifndef MESH_VERTEX_GLSL
#define MESH_VERTEX_GLSL

#include "lib/placed_vertex.glsl"

layout(location = 0) in uint slot;
layout(location = 1) in vec3 local_position;
layout(location = 2) in vec3 local_normal;

invariant gl_Position;

vec3 project_vertex(const Placement placement, out Deformation deformation) {
    vec3 position = place(placement, local_position);
    deformation = deform_placed(slot, placement, position, local_normal);
    if (DEFORMATION != RIGID) {
        position += deformation.offset;
    }
    if (IS_THINNED) {
        position = thinned(slot, placement, position);
    }
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    gl_PointSize = 1.0;
    return position;
}

#endif
