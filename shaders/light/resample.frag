// Copies an image, or downsamples it with one bilinear tap.
#version 460

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 resampled;

void main() {
    resampled = textureLod(source, uv, 0.0);
}
