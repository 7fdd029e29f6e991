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
    float brightness = dot(texelFetch(panorama, ivec2(cell), 0).rgb, vec3(1.0));
    cells[cell.y * size.x + cell.x] = max(brightness, 0.0) * sin(PI * (float(cell.y) + 0.5) / float(size.y));
}
