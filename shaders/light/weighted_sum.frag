// Two images of the target's size, each times its weight, and a constant.
#version 460

layout(set = 0, binding = 0) uniform sampler2D first;
layout(set = 0, binding = 1) uniform sampler2D second;

layout(push_constant) uniform Weights {
    vec3 weights;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 sum;

void main() {
    sum = vec4(mat3(textureLod(first, uv, 0.0).rgb, textureLod(second, uv, 0.0).rgb, vec3(1.0)) * weights, 0.0);
}
