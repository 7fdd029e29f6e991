// What lighting knows only of pixels: the lists of the lights that reach each cluster of the view, shadow masks and
// ambient occlusion. All but the clusters serve only the surfaces in the G-buffer.
#ifndef SCREEN_LIGHT_GLSL
#define SCREEN_LIGHT_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/cluster_grid.glsl"
#include "lib/shadows.glsl"

layout(constant_id = 180) const bool HAS_CLUSTERS = false;
layout(constant_id = 181) const bool HAS_SSAO = false;

// One bit for each light.
layout(constant_id = 182) const uint MASKED_LIGHTS = 0;
layout(constant_id = 183) const uint BAKED_LIGHTS = 0;

// The maps hold casters that the mask lacks.
layout(constant_id = 184) const bool MAPS_ADD_TO_MASK = false;

// The masked lights are in `traced`, with their tints.
layout(constant_id = 185) const bool IS_TRACED = false;

layout(set = 1, binding = 80) uniform ClusterLayout {
    ClusterGrid grid;
} clustering;

// For each cluster, the start and length of its list.
layout(set = 1, binding = 81) readonly buffer Clusters {
    uvec2 clusters[];
};

layout(set = 1, binding = 82) readonly buffer ClusterLists {
    uint cluster_lists[];
};

layout(set = 1, binding = 83) uniform texture2D mask; // A channel for each light; 1 is shadow, as in `baked`.
layout(set = 1, binding = 84) uniform texture2D baked;
layout(set = 1, binding = 85) uniform texture2D ssao;
layout(set = 1, binding = 86) uniform texture2DArray traced; // See `shadow/shadow_rays.comp`.

uvec2 cluster_at(vec3 position) {
    int slice = int(floor(slice_at(clustering.grid, dot(position, view.forward))));
    if (!HAS_CLUSTERS || slice < 0 || slice >= clustering.grid.size.z) {
        return uvec2(0);
    }
    uvec2 tile = uvec2(gl_FragCoord.xy * (1.0 / float(clustering.grid.tile_pixels)));
    return clusters[cluster_index(clustering.grid, uvec3(tile, slice))];
}

uint light_in(uvec2 cluster, uint entry) {
    return cluster.x == EVERY_LIGHT ? unclustered_end() + entry : cluster_lists[cluster.x + entry];
}

float screen_occlusion() {
    return HAS_SSAO ? texelFetch(ssao, ivec2(gl_FragCoord.xy), 0).r : 1.0;
}

// How much of a light reaches a point, under any technique. `l` points to the light.
vec3 visibility(uint light, vec3 position, vec3 normal, vec3 l, bool has_levels) {
    if (light >= MAX_CASTING_LIGHTS) {
        return vec3(1.0);
    }
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool is_masked = MASKED_LIGHTS != 0 && (MASKED_LIGHTS >> light & 1) != 0;
    if (IS_TRACED && is_masked) {
        vec3 root = texelFetch(traced, ivec3(pixel, light), 0).rgb;
        return root * root;
    }
    float lit = is_masked ? 1.0 - texelFetch(mask, pixel, 0)[light] : 1.0;
    if ((MAPS_ADD_TO_MASK || !is_masked) && (HAS_FLAT_MAPS || HAS_CUBE_MAPS)) {
        lit *= mapped_visibility(light, position, normal, l, has_levels);
    }
    if (BAKED_LIGHTS != 0 && (BAKED_LIGHTS >> light & 1) != 0) {
        lit *= 1.0 - texelFetch(baked, pixel, 0).r;
    }
    return HAS_TINTS && shadow_views.casters[light].tint >= 0 ? lit * tint(light, position, l) : vec3(lit);
}

#endif
