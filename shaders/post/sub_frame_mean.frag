// The mean of the sub-frames so far. A pixel that has none yet shows the corner of the smallest square that has.
#version 460

#include "post/highlights.glsl"

layout(constant_id = 0) const bool IS_COMPRESSED = false;

const int WIDEST_SQUARE = 16;

layout(set = 0, binding = 0) uniform sampler2D sums;

layout(location = 0) out vec4 mean;

void main() {
    vec4 sum = vec4(0.0);
    for (int side = 1; side <= WIDEST_SQUARE && sum.a == 0.0; side *= 2) {
        sum = texelFetch(sums, ivec2(gl_FragCoord.xy) & -side, 0);
    }
    vec3 light = sum.rgb / max(sum.a, 1e-6);
    mean = vec4(IS_COMPRESSED ? expand_highlights(light, FLOAT_SHOULDER) : min(light, BRIGHTEST), 1.0);
}
