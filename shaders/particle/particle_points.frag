// Adds a particle's light.
#version 460
#pragma vertex_shader(particle/points.vert)

layout(location = 0) flat in vec3 color;
layout(location = 0) out vec4 radiance;

void main() {
    radiance = vec4(color, 0.0);
}
