// The outline, step 1: how near the selection is along each row. A Euclidean distance is separable in this way.
#version 460
#pragma vertex_shader(post/outline.vert)

#include "post/outline.glsl"

layout(set = 0, binding = 0) uniform sampler2D mask;

layout(location = 0) out vec4 nearness;

void main() {
    float nearest = float(reach);
    for (int x = 1 - reach; x < reach; x++) {
        float coverage = textureLod(mask, (gl_FragCoord.xy + vec2(x, 0)) * pixel, 0.0).r;
        if (coverage > 0.0) {
            nearest = min(nearest, float(abs(x)) + 1.0 - coverage);
        }
    }
    nearness = vec4(1.0 - nearest / float(reach));
}
