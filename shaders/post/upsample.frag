// Doubles the blur so far with a tent filter, and mixes one level of the pyramid in.
#version 460

layout(set = 0, binding = 0) uniform sampler2D coarse;
layout(set = 0, binding = 1) uniform sampler2D fine;

layout(push_constant) uniform Mixture {
    float fine_share;
};

layout(location = 0) out vec4 mixed;

void main() {
    // Four bilinear taps, half a texel out along each diagonal, make the 3 by 3 tent.
    vec3 tent = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 place = 0.5 * gl_FragCoord.xy + vec2(tap & 1, tap >> 1) - 0.5;
        tent += 0.25 * textureLod(coarse, place / vec2(textureSize(coarse, 0)), 0.0).rgb;
    }
    mixed = vec4(mix(tent, texelFetch(fine, ivec2(gl_FragCoord.xy), 0).rgb, fine_share), 0.0);
}
