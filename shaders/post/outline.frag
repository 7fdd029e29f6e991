// The outline, step 2: the distance to the selection, drawn as a bright line with a dark rim that shows on any ground.
#version 460
#pragma vertex_shader(post/outline.vert)

#include "lib/math.glsl"
#include "post/outline.glsl"

// In sRGB, like the image.
const vec3 LINE_COLOR = vec3(1.0, 0.64, 0.12);
const float RIM_OPACITY = 0.45;

layout(set = 0, binding = 0) uniform sampler2D rows;

layout(location = 0) out vec4 color;

void main() {
    float nearest = float(reach);
    for (int y = 1 - reach; y < reach; y++) {
        float nearness = textureLod(rows, (gl_FragCoord.xy + vec2(0, y)) * pixel, 0.0).r;
        nearest = min(nearest, length(vec2((1.0 - nearness) * float(reach), y)));
    }
    float line = saturate(width + 1.0 - nearest);
    float rim = RIM_OPACITY * saturate(width + 2.0 - nearest);
    color = vec4(LINE_COLOR * line, mix(rim, 1.0, line)) * saturate(nearest);
}
