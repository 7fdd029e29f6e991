// The mean of the sub-frames so far. A pixel that has none yet shows the corner of the smallest square that has.
#version 460

#include "lib/math.glsl"

const int WIDEST_SQUARE = 16;

layout(set = 0, binding = 0) uniform sampler2D sums;

layout(location = 0) out vec4 mean;

void main() {
    vec4 sum = vec4(0.0);
    for (int side = 1; side <= WIDEST_SQUARE && sum.a == 0.0; side *= 2) {
        sum = texelFetch(sums, ivec2(gl_FragCoord.xy) & -side, 0);
    }
    mean = vec4(min(sum.rgb / max(sum.a, 1.0), BRIGHTEST), 1.0);
}
