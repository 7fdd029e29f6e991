// The overlay's shapes and text. egui's colours are premultiplied sRGB, and meant to be blended as they are.
#version 460
#pragma vertex_shader(overlay/overlay.vert)

#include "lib/math.glsl"

layout(constant_id = 0) const bool SURFACE_IS_SRGB = false;

layout(set = 0, binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 inside_clip;
layout(location = 0) out vec4 shown;

void main() {
    shown = any(lessThan(inside_clip, vec4(0.0))) ? vec4(0.0) : color * textureLod(image, uv, 0.0);
    if (SURFACE_IS_SRGB) {
        shown.rgb = linear_from_srgb(shown.rgb);
    }
}
