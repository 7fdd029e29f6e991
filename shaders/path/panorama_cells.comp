// How much light comes from each cell of a grid over the panorama.
#version 460

#include "lib/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// The mip that has a texel for each cell.
layout(set = 0, binding = 0) uniform sampler2D panorama;

layout(set = 0, binding = 1) writeonly buffer Cells {
    float cells[];
};

void main() {
    uvec2 cell = gl_GlobalInvocationID.xy;
    uvec2 size = textureSize(panorama, 0);
    if (any(greaterThanEqual(cell, size))) {
        return;
    }
    // Filtering spreads a texel into the cells around it.
    vec3 sum = vec3(0.0);
    for (uint tap = 0; tap < 4; tap++) {
        sum += textureLod(panorama, (vec2(cell) + 0.25 + 0.5 * vec2(tap & 1, tap >> 1)) / vec2(size), 0.0).rgb;
    }
    cells[cell.y * size.x + cell.x] = max(dot(sum, vec3(1.0)), 0.0) * sin(PI * (float(cell.y) + 0.5) / float(size.y));
}
