// An arc's quad, turned about its length to face the camera.
#version 460

#include "light/arc.glsl"

layout(location = 0) out vec2 corner;
layout(location = 1) out vec3 position;

void main() {
    corner = quad_corner(gl_VertexIndex);
    position = middle + to_end * corner.x + safe_normalize(cross(to_viewer(middle), to_end)) * half_width * corner.y;
    gl_Position = view.clip_from_world * vec4(position, 1.0);
}
