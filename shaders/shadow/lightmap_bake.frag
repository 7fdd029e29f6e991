// Adds how many of four points on the light are hidden from a texel, and how many were tried.
#version 460
#pragma vertex_shader(shadow/lightmap_bake.vert)

#include "lib/shadows.glsl"
#include "lib/surface_gradient.glsl"

layout(location = 0) in vec3 position;

layout(location = 0) out vec2 tally;

void main() {
    vec3 geometric_normal = normal_across(mat2x3(dFdx(position), dFdy(position)));
    tally = vec2(0.0);
    for (uint light = 0; light < MAX_LEADING_LIGHTS; light++) {
        vec3 l;
        arriving(light, position, l);
        Receiver lit_side = Receiver(position, faceforward(geometric_normal, -l, geometric_normal), false, 0.0);
        tally += vec2(1.0 - mapped_visibility(light, light, is_directional(light), lit_side, l), 1.0);
    }
}
