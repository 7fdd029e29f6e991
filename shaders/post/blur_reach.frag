// Motion blur, step 3: of the streaks that cross each tile, the one that runs best through it.
#version 460

#include "lib/math.glsl"

const uint REACH_IN_TILES = 9;

// In tiles. Two squares that are further apart do not overlap.
const float TOUCHING = 1.42;

layout(set = 0, binding = 0) uniform sampler2D fastest;

layout(push_constant) uniform Tiles {
    vec2 pixels_per_tile;
};

layout(location = 0) out vec2 streak;

void main() {
    ivec2 tile = ivec2(gl_FragCoord.xy);
    ivec2 low = max(tile - int(REACH_IN_TILES), 0);
    ivec2 high = min(tile + int(REACH_IN_TILES), textureSize(fastest, 0) - 1);
    float best = 0.0;
    streak = vec2(0.0);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            vec2 other = texelFetch(fastest, ivec2(x, y), 0).xy;
            vec2 path = other / pixels_per_tile;
            vec2 to_here = vec2(tile - ivec2(x, y));
            float miss = distance(to_here, path * saturate(dot(to_here, path) / max(dot(path, path), 1e-9)));
            float score = length(other) * (1.0 - 0.5 * miss / TOUCHING) * float(miss < TOUCHING);
            streak = score > best ? other : streak;
            best = max(best, score);
        }
    }
}
