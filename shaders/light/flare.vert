// A square that faces the screen, as a strip of four vertices.
#version 460

layout(push_constant) uniform Billboard {
    vec3 center; // In normalised device coordinates.
    uint flare;
    vec3 radiance;
    vec2 half_size;
};

layout(location = 0) out vec2 corner;
layout(location = 1) flat out uint flare_index;
layout(location = 2) flat out vec3 color;

void main() {
    corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    gl_Position = vec4(center.xy + corner * half_size, center.z, 1.0);
    flare_index = flare;
    color = radiance;
}
