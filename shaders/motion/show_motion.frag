// `view=motion`: red grows with motion to the right, and green with motion downwards. What is still is grey.
#version 460

// From 0 to 1, with no motion in the middle.
const float RANGE_IN_PIXELS = 32.0;

layout(set = 0, binding = 0) uniform sampler2D motion;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.5 + texelFetch(motion, ivec2(gl_FragCoord.xy), 0).xy / RANGE_IN_PIXELS, 0.5, 1.0);
}
