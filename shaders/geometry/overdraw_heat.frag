// Colours the number of fragments at each pixel.
#version 460

#include "lib/math.glsl"

const float HOTTEST = 8.0;

layout(set = 0, binding = 0) uniform sampler2D layers;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float count = textureLod(layers, uv, 0.0).r;
    color = vec4(count > 0.0 ? heat(count / HOTTEST) : vec3(0.0), 1.0);
}
