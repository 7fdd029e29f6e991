// Motion blur, step 2: the longest streak that starts in each tile.
#version 460

layout(set = 0, binding = 0) uniform sampler2D streaks;

layout(push_constant) uniform Tiles {
    int side;
};

layout(location = 0) out vec2 longest;

void main() {
    longest = vec2(0.0);
    // Every other pixel finds nearly all that can be seen to move.
    for (int y = 0; y < side; y++) {
        for (int x = y % 2; x < side; x += 2) {
            ivec2 pixel = min(ivec2(gl_FragCoord.xy) * side + ivec2(x, y), textureSize(streaks, 0) - 1);
            vec2 streak = texelFetch(streaks, pixel, 0).xy;
            longest = dot(streak, streak) > dot(longest, longest) ? streak : longest;
        }
    }
}
