// The view, cut into tiles across and slices in depth (Olsson et al., "Clustered Deferred and Forward Shading", 2012).
#ifndef CLUSTER_GRID_GLSL
#define CLUSTER_GRID_GLSL

// The start of a list that found no room. Its cluster looks at all lights, so none is ever dropped.
const uint EVERY_LIGHT = 0xffffffffu;

struct ClusterGrid {
    uvec3 size;
    uint tile_pixels;
    vec2 tile_extent; // In clip space.
    vec2 view_slope;  // Half the view's width and height are `view_slope * depth + view_offset`.
    vec2 view_offset;
    float depth_shift; // Keeps the slices from crowding in front of the camera.
    float slice_scale;
    float slice_offset;
    uint light_count;     // Of those in view.
    uint clustered_count; // In view or not.
};

float slice_at(const ClusterGrid grid, float depth) {
    return log2(depth + grid.depth_shift) * grid.slice_scale + grid.slice_offset;
}

float depth_of_slice(const ClusterGrid grid, float slice) {
    return exp2((slice - grid.slice_offset) / grid.slice_scale) - grid.depth_shift;
}

uint cluster_index(const ClusterGrid grid, uvec3 cell) {
    return (cell.z * grid.size.y + cell.y) * grid.size.x + cell.x;
}

#endif
