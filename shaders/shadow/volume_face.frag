// Volumes are drawn for their effect on the stencil buffer. Only the `volumes` view lets their colour through.
#version 460
#pragma vertex_shader(shadow/volume.vert)

layout(location = 0) flat in vec4 paint;
layout(location = 0) out vec4 color;

void main() {
    color = paint;
}
