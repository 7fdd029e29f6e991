// Turns a key's tallies into the hidden share of the light. The small blur hides the steps between samples, and carries
// values past a chart's edge for bilinear reads.
#version 460

layout(set = 0, binding = 0) uniform sampler2D tallies;

layout(location = 0) in vec2 uv;
layout(location = 0) out float hidden;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(tallies, 0));
    vec2 sum = vec2(0.0);
    for (int tap = 0; tap < 25; tap++) {
        vec2 offset = vec2(tap % 5, tap / 5) - 2.0;
        sum += textureLod(tallies, uv + offset * texel, 0.0).rg * exp2(-1.5 * dot(offset, offset));
    }
    hidden = sum.y > 0.0 ? sum.x / sum.y : 0.0;
}
