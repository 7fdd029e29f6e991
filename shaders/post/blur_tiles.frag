// Motion blur, step 1: the longest streak that starts in each tile.
#version 460

#include "post/streak.glsl"

layout(set = 0, binding = 0) uniform sampler2D motion;

layout(push_constant) uniform Tiles {
    float shutter;
    float longest;
    int side;
};

layout(location = 0) out vec2 streak;

void main() {
    vec2 fastest = vec2(0.0);
    // Every other pixel finds nearly all that can be seen to move.
    for (int y = 0; y < side; y++) {
        for (int x = y % 2; x < side; x += 2) {
            ivec2 pixel = min(ivec2(gl_FragCoord.xy) * side + ivec2(x, y), textureSize(motion, 0) - 1);
            vec2 moved = texelFetch(motion, pixel, 0).xy;
            fastest = dot(moved, moved) > dot(fastest, fastest) ? moved : fastest;
        }
    }
    streak = streak_of(fastest, shutter, longest);
}
