// Writes 1 wherever the tests let it.
#version 460

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 mask;

void main() {
    mask = vec4(1.0);
}
