// As `panorama_cells.comp`, for the light that raster has from all around: blurred, and without the panorama's suns.
#version 460

#include "lib/ambient.glsl"
#include "lib/directions.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) writeonly buffer Cells {
    float cells[];
};

layout(push_constant) uniform Grid {
    uvec2 size;
    float turn;
};

void main() {
    uvec2 cell = gl_GlobalInvocationID.xy;
    if (all(lessThan(cell, size))) {
        vec2 uv = (vec2(cell) + 0.5) / vec2(size);
        float brightness = luminance(blurred_sky(panorama_direction(uv - vec2(turn, 0.0))));
        cells[cell.y * size.x + cell.x] = max(brightness, 0.0) * sin(PI * uv.y);
    }
}
