// Picks one of many lights by how much it may bring to a point, down a binary tree (Conty and Kulla, "Importance
// Sampling of Many Lights with Adaptive Tree Splitting", 2018). Each node halves its leaves, so none needs a link.
#ifndef LIGHT_TREE_GLSL
#define LIGHT_TREE_GLSL

#include "lib/lights.glsl"
#include "path/weights.glsl"

const uint NO_EMITTER = 0xffffffff;

struct LightNode {
    vec3 center;  // In the world.
    float radius; // Negative for directional lights.
    float power;  // In candela, as a mean over all directions; or in lux.
    float reach;  // From its centre.
    // Of a leaf: a light's number, or the slot of an emissive instance and where its triangles' areas are.
    uint source;
    uint first_area;
    uint triangle_count; // 0 for a light.
};

// In the order of a depth-first walk.
layout(set = 0, binding = 4) readonly buffer LightNodes {
    LightNode light_nodes[];
};

// By slot: its place among the leaves.
layout(set = 0, binding = 5) readonly buffer EmitterLeaves {
    uint emitter_leaves[];
};

float importance(uint node, bool is_leaf, vec3 position) {
    float radius = light_nodes[node].radius;
    float power = light_nodes[node].power;
    float share = 1.0;
    if (radius >= 0.0 && is_leaf && light_nodes[node].triangle_count == 0) {
        vec3 l;
        share = falloff(light_nodes[node].source, position, l);
    } else if (radius >= 0.0) {
        float away = distance(light_nodes[node].center - view.origin, position);
        share = away > light_nodes[node].reach ? 0.0 : 1.0 / max(square(away) + square(0.5 * radius), 1e-12);
    }
    return power * share;
}

// Returns a leaf's node: the leaf `wanted`, or with `NO_EMITTER` the one that `choice` leads to.
uint walk_light_tree(uint node, uint leaf_count, vec3 position, uint wanted, float choice, out float chance) {
    chance = 1.0;
    uint first = 0;
    while (leaf_count > 1 && chance > 0.0) {
        uint left_count = leaf_count / 2;
        float left = importance(node + 1, left_count == 1, position);
        float both = left + importance(node + 2 * left_count, leaf_count - left_count == 1, position);
        float left_share = left / max(both, 1e-36);
        bool goes_left = wanted == NO_EMITTER ? choice < left_share : wanted < first + left_count;
        float share = goes_left ? left_share : 1.0 - left_share;
        chance *= both > 0.0 ? share : 0.0;
        choice = min((goes_left ? choice : choice - left_share) / max(share, 1e-20), BELOW_ONE);
        node += goes_left ? 1 : 2 * left_count;
        first += goes_left ? 0 : left_count;
        leaf_count = goes_left ? left_count : leaf_count - left_count;
    }
    return node;
}

#endif
