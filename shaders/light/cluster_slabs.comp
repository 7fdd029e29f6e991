// Clustering, step 1: for each column, row and slice of the grid, one bit for each light that touches it.
// A cluster lies in three such slabs, so its lights are among those that all three have.
#version 460

#include "lib/cluster_grid.glsl"

layout(local_size_x = 32) in;

layout(set = 0, binding = 0) uniform ClusterLayout {
    ClusterGrid grid;
} clustering;

// Around each light's reach. X is right, Y is down and Z is depth.
layout(set = 0, binding = 1) readonly buffer Spheres {
    vec4 spheres[];
};

layout(set = 0, binding = 2) writeonly buffer SlabMasks {
    uint slab_masks[];
};

// The plane between tiles `line - 1` and `line` along an axis, facing the later one.
vec4 boundary(const ClusterGrid grid, uint axis, uint line) {
    if (axis == 2) {
        return vec4(0.0, 0.0, 1.0, -depth_of_slice(grid, float(line)));
    }
    float clip = float(line) * grid.tile_extent[axis] - 1.0;
    vec4 plane = vec4(axis == 0, axis == 1, -clip * grid.view_slope[axis], -clip * grid.view_offset[axis]);
    return plane / length(plane.xyz);
}

void main() {
    ClusterGrid grid = clustering.grid;
    uint slab = gl_GlobalInvocationID.x;
    uint word = gl_WorkGroupID.y;
    uint slab_count = grid.size.x + grid.size.y + grid.size.z;
    if (slab >= slab_count) {
        return;
    }
    uint axis = uint(slab >= grid.size.x) + uint(slab >= grid.size.x + grid.size.y);
    uint line = slab - uvec3(0, grid.size.x, grid.size.x + grid.size.y)[axis];
    vec4 start = boundary(grid, axis, line);
    vec4 end = boundary(grid, axis, line + 1);
    uint mask = 0;
    for (uint bit = 0; bit < 32 && 32 * word + bit < grid.light_count; bit++) {
        vec4 sphere = spheres[32 * word + bit];
        vec4 center = vec4(sphere.xyz, 1.0);
        mask |= uint(dot(start, center) > -sphere.w && dot(end, center) < sphere.w) << bit;
    }
    slab_masks[word * slab_count + slab] = mask;
}
