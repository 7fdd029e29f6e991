// The lists of the lights that reach each cluster of the view.
#ifndef CLUSTERS_GLSL
#define CLUSTERS_GLSL

#include "lib/cluster_grid.glsl"
#include "lib/lights.glsl"

layout(constant_id = 186) const bool HAS_CLUSTERS = false;

layout(set = 1, binding = 86) uniform ClusterLayout {
    ClusterGrid grid;
} clustering;

// For each cluster, the start and length of its list.
layout(set = 1, binding = 87) readonly buffer Clusters {
    uvec2 clusters[];
};

layout(set = 1, binding = 88) readonly buffer ClusterLists {
    uint cluster_lists[];
};

// `pixel` is its middle.
uvec2 cluster_at(vec2 pixel, vec3 position) {
    int slice = int(floor(slice_at(clustering.grid, dot(position, view.forward))));
    if (!HAS_CLUSTERS || slice < 0 || slice >= clustering.grid.size.z) {
        return uvec2(0);
    }
    uvec2 tile = uvec2(pixel * (1.0 / float(clustering.grid.tile_pixels)));
    return clusters[cluster_index(clustering.grid, uvec3(tile, slice))];
}

// Among all that a pixel of the cluster looks at: those that every pixel does, and then its list.
uint light_at(uvec2 cluster, uint place) {
    bool is_listed = HAS_CLUSTERS && place >= unclustered_end() && cluster.x != EVERY_LIGHT;
    return is_listed ? cluster_lists[cluster.x + place - unclustered_end()] : place;
}

#endif
