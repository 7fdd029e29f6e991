// Two pictures side by side, or their maps of error.
#version 460

#include "lib/math.glsl"

layout(constant_id = 0) const bool LEFT_IS_LINEAR = false;
layout(constant_id = 1) const bool RIGHT_IS_LINEAR = false;

layout(set = 0, binding = 0) uniform sampler2D left;
layout(set = 0, binding = 1) uniform sampler2D right;

layout(push_constant) uniform Wiping {
    float split; // As a share of the width.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shown;

void main() {
    vec3 color = uv.x < split ? textureLod(left, uv, 0.0).rgb : textureLod(right, uv, 0.0).rgb;
    bool is_linear = uv.x < split ? LEFT_IS_LINEAR : RIGHT_IS_LINEAR;
    shown = vec4(is_linear ? srgb_from_linear(color) : color, 1.0);
}
