// The bright side of an area light.
#version 460
#pragma vertex_shader(light/light_face.vert)

layout(location = 0) in vec2 on_unit_disc;
layout(location = 1) flat in vec3 color;

layout(location = 0) out vec4 radiance;

void main() {
    if (dot(on_unit_disc, on_unit_disc) > 1.0) {
        discard;
    }
    radiance = vec4(color, 0.0);
}
