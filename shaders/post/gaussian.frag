// One direction of a Gaussian blur. Each bilinear tap serves two texels.
#version 460

layout(set = 0, binding = 0) uniform sampler2D source;

layout(push_constant) uniform Kernel {
    vec2 direction;
    float sigma; // In texels.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 blurred;

void main() {
    vec2 step = direction / vec2(textureSize(source, 0));
    vec4 sum = vec4(textureLod(source, uv, 0.0).rgb, 1.0);
    for (float near = 1.0; near < 3.5 * sigma; near += 2.0) {
        vec2 weights = exp(-0.5 * vec2(near * near, (near + 1.0) * (near + 1.0)) / (sigma * sigma));
        float weight = weights.x + weights.y;
        vec2 offset = step * (near + weights.y / weight);
        sum += weight * vec4(textureLod(source, uv + offset, 0.0).rgb + textureLod(source, uv - offset, 0.0).rgb, 2.0);
    }
    blurred = vec4(sum.rgb / sum.a, 0.0);
}
