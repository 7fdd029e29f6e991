// A quad for each area light that the camera sees.
#version 460

#include "lib/light_shape.glsl"

layout(set = 0, binding = 1) readonly buffer Numbers {
    uint numbers[];
};

layout(location = 0) out vec2 on_unit_disc; // 0 all over a rectangle.
layout(location = 1) flat out vec3 color;

void main() {
    uint light = numbers[gl_VertexIndex / 6];
    vec3 center = light_position(light);
    // An orthographic camera looks from afar.
    vec3 eye = (center - view.forward * 1000.0 * lights[light].size) * (1.0 - view.perspective);
    Face face = face_of(light, eye);
    vec2 corner = quad_corner(gl_VertexIndex);
    vec3 position = eye + face.center + face.sides * corner;
    position += to_viewer(position) * FLUSH * length(position);
    gl_Position = height_over(face) > 0.0 ? view.clip_from_world * vec4(position, 1.0) : vec4(0.0, 0.0, -1.0, 1.0);
    on_unit_disc = face.is_round ? corner : vec2(0.0);
    color = storable(radiance_of(light));
}
