// Copies the finished image to the window.
#version 460

#include "lib/math.glsl"

// An sRGB surface encodes what it is given, so the image's own encoding has to be undone.
layout(constant_id = 0) const bool SURFACE_IS_SRGB = false;

layout(set = 0, binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shown;

void main() {
    vec3 color = textureLod(image, uv, 0.0).rgb;
    shown = vec4(SURFACE_IS_SRGB ? linear_from_srgb(color) : color, 1.0);
}
