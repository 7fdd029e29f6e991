// Clustering, step 2: each cluster tests the lights of its three slabs against its own box, and lists those that pass.
#version 460

#include "lib/cluster_grid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform ClusterLayout {
    ClusterGrid grid;
} clustering;

layout(set = 0, binding = 1) readonly buffer Spheres {
    vec4 spheres[];
};

layout(set = 0, binding = 2) readonly buffer SlabMasks {
    uint slab_masks[];
};

layout(set = 0, binding = 3) writeonly buffer Clusters {
    uvec2 clusters[];
};

layout(set = 0, binding = 4) writeonly buffer Lists {
    uint lists[];
};

layout(set = 0, binding = 5) buffer Taken {
    uint taken;
};

// Of each sphere's light.
layout(set = 0, binding = 6) readonly buffer Numbers {
    uint numbers[];
};

uint candidates(uvec3 size, uvec3 cell, uint word) {
    uint first = word * (size.x + size.y + size.z);
    uint in_slice = slab_masks[first + size.x + size.y + cell.z];
    return in_slice == 0 ? 0 : in_slice & slab_masks[first + cell.x] & slab_masks[first + size.x + cell.y];
}

void find_box(const ClusterGrid grid, uvec3 cell, out vec3 low, out vec3 high) {
    float near = depth_of_slice(grid, float(cell.z));
    float far = depth_of_slice(grid, float(cell.z + 1));
    vec2 near_extent = grid.view_slope * near + grid.view_offset;
    vec2 far_extent = grid.view_slope * far + grid.view_offset;
    vec2 start = vec2(cell.xy) * grid.tile_extent - 1.0;
    vec2 end = start + grid.tile_extent;
    low = vec3(min(start * near_extent, start * far_extent), near);
    high = vec3(max(end * near_extent, end * far_extent), far);
}

void main() {
    ClusterGrid grid = clustering.grid;
    uvec3 cell = gl_GlobalInvocationID;
    if (any(greaterThanEqual(cell, grid.size))) {
        return;
    }
    uint words = (grid.light_count + 31) / 32;
    uint most = 0;
    for (uint word = 0; word < words; word++) {
        most += bitCount(candidates(grid.size, cell, word));
    }
    uint start = most == 0 ? 0 : atomicAdd(taken, most);
    if (start + most > lists.length()) {
        clusters[cluster_index(grid, cell)] = uvec2(EVERY_LIGHT, grid.clustered_count);
        return;
    }

    vec3 low, high;
    find_box(grid, cell, low, high);
    uint count = 0;
    for (uint word = 0; word < words && most > 0; word++) {
        for (uint mask = candidates(grid.size, cell, word); mask != 0; mask &= mask - 1) {
            uint light = 32 * word + findLSB(mask);
            vec4 sphere = spheres[light];
            if (distance(sphere.xyz, clamp(sphere.xyz, low, high)) < sphere.w) {
                lists[start + count++] = numbers[light];
            }
        }
    }
    clusters[cluster_index(grid, cell)] = uvec2(start, count);
}
