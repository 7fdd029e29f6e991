// The sums of a frame's sub-frames. Alpha counts them, since a pixel can be ahead of its neighbour.
#ifndef SUB_FRAMES_GLSL
#define SUB_FRAMES_GLSL

#include "post/finite.glsl"

layout(set = 0, binding = 9, rgba32f) uniform image2D sums;

vec4 with_sub_frame(vec4 sum, vec3 light) {
    return sum + vec4(finite_or_black(light), 1.0);
}

#endif
