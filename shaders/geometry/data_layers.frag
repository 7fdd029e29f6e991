// What `--layers` writes of the surface at each pixel's centre. Numbers count from 1, and floats hold them exactly.
#version 460
#pragma vertex_shader(geometry/data_layers.vert)

#include "lib/fragment_surface.glsl"
#include "motion/vector.glsl"

layout(constant_id = 0) const bool HAS_ALPHA = false;

layout(location = 14) in vec3 travelled;
layout(location = 15) flat in uint instance;

layout(location = 0) out vec4 normal_and_depth;
layout(location = 1) out vec4 albedo;
layout(location = 2) out vec4 motion_and_numbers;

void main() {
    Hit hit = fragment_hit();
    Surface s = surface(hit);
    if (is_hole(hit.material, s) || ((HAS_ALPHA || DRAW_HAS(DITHERED)) && s.alpha < 0.5)) {
        discard;
    }
    normal_and_depth = vec4(s.normal, dot(s.position, view.forward));
    albedo = vec4(DRAW_HAS(BAKED_LIGHT) ? linear_from_srgb(s.base_color) : s.base_color, 1.0);
    motion_and_numbers = vec4(motion_of(hit.position, travelled).xy, instance + 1, material_number + 1);
}
