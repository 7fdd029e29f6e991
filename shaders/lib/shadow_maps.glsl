// The atlas of shadow maps: which of a light's maps holds a point, and where.
#ifndef SHADOW_MAPS_GLSL
#define SHADOW_MAPS_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/lights.glsl"
#include "lib/shadow_depth.glsl"
#include "lib/shadow_tile.glsl"

// How maps are read.
const uint HARD = 0;
const uint PCF = 1;
const uint VARIANCE = 2;
layout(constant_id = 110) const uint FILTER = HARD;
layout(constant_id = 111) const uint KERNEL = 3; // In texels.
layout(constant_id = 112) const bool HAS_SUN_MAPS = false;
layout(constant_id = 113) const bool HAS_SPOT_MAPS = false;
layout(constant_id = 114) const bool HAS_CUBE_MAPS = false;
layout(constant_id = 115) const bool HAS_CASCADES = false;
layout(constant_id = 116) const bool HAS_TINTS = false;
layout(constant_id = 117) const bool MAY_TINT_ITSELF = false; // The surfaces that are shaded are transparent.

const uint MAX_CASCADES = 4;
const uint CUBE_FACES = 6;

// The maps of one light.
struct CasterMaps {
    vec3 right;        // Of its maps, unless they are a cube's.
    float depth_scale; // A lamp's near plane, or a directional light's depth per metre.
    // The u, v and depth of the camera's eye in each cascade, and its UVs per metre.
    vec4 cascades[MAX_CASCADES];
    uint tiles[CUBE_FACES];
    float uv_scale; // A lamp's UVs per metre, at a depth of 1.
    uint map_count;
};

layout(set = 1, binding = 10) uniform ShadowAtlas {
    uint page_side;
    uint tint_side;
    float bleed;
    // How far levels of detail stray: in texels, and in metres where the camera's clip position has a w of 1.
    float caster_error;
    float receiver_error;
} atlas;

layout(set = 1, binding = 11) readonly buffer Casters {
    CasterMaps casters[];
};

layout(set = 1, binding = 12) uniform texture2DArray depth_pages;
layout(set = 1, binding = 13) uniform samplerShadow comparing;
layout(set = 1, binding = 14) uniform texture2DArray moment_pages;
layout(set = 1, binding = 15) uniform sampler blending_moments;
layout(set = 1, binding = 16) uniform texture2DArray tint_pages; // What is absorbed; in alpha, the nearest surface.

// It has to be read before any loop, as `eye_from_anchor` has in `ray_scene.glsl`.
uvec2 page_sides = uvec2(atlas.page_side, atlas.tint_side);
vec3 bleed_and_errors = vec3(atlas.bleed, atlas.caster_error, atlas.receiver_error);

struct ShadowMap {
    uint tile;
    int cascade; // 0 for a spot light; otherwise -1 if there is none.
    bool is_sun;
    mat3 axes;   // Right, down and ahead.
    vec3 origin; // A lamp's position, or the camera's place in a cascade.
    float uv_scale;
    float depth_scale;
};

// The cascade with that index if it holds the point with room for the kernel, and otherwise `map`.
ShadowMap or_cascade(const ShadowMap map, uint caster, int index, bool is_widest, vec2 across) {
    vec4 cascade = casters[caster].cascades[index];
    uint tile = casters[caster].tiles[index];
    // The widest serves up to its edge, or the outermost caster would lose the outer half of its penumbra.
    float margin = is_widest ? 0.0 : (0.5 * float(KERNEL) + 2.0) / area_of(tile, page_sides.x).side;
    if (all(lessThan(abs(cascade.xy + across * cascade.w - 0.5), vec2(0.5 - margin)))) {
        return ShadowMap(tile, index, true, map.axes, cascade.xyz, cascade.w, map.depth_scale);
    }
    return map;
}

// The finest that holds the point.
ShadowMap cascade_at(uint light, uint caster, vec3 position) {
    vec3 right = casters[caster].right;
    mat3 axes = mat3(right, cross(lights[light].direction, right), lights[light].direction);
    ShadowMap map = ShadowMap(0, -1, true, axes, vec3(0.0), 1.0, casters[caster].depth_scale);
    vec2 across = position * mat2x3(axes);
    int widest = HAS_CASCADES ? max(int(casters[caster].map_count) - 1, 0) : 0;
    map = or_cascade(map, caster, widest, true, across);
    // One map often does, and then even an empty loop would show in the time.
    if (widest > 0) {
        for (int index = widest - 1; index >= 0; index--) {
            map = or_cascade(map, caster, index, false, across);
        }
    }
    return map;
}

// The faces are +X, -X, +Y and so on. The right of each is the next axis.
ShadowMap lamp_map_at(uint light, uint caster, vec3 position) {
    ShadowMap map = ShadowMap(0, -1, false, mat3(1.0), light_position(light), casters[caster].uv_scale,
                              casters[caster].depth_scale);
    vec3 offset = position - map.origin;
    if (HAS_CUBE_MAPS && (!HAS_SPOT_MAPS || casters[caster].map_count == CUBE_FACES)) {
        vec3 size = abs(offset);
        uint major = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        vec3 axis = vec3(equal(uvec3(major), uvec3(0, 1, 2)));
        bool is_negative = dot(offset, axis) < 0.0;
        vec3 ahead = is_negative ? -axis : axis;
        map.axes = mat3(axis.zxy, ahead.yzx, ahead);
        map.tile = casters[caster].tiles[2 * major + uint(is_negative)];
    } else if (HAS_SPOT_MAPS) {
        vec3 right = casters[caster].right;
        map.axes = mat3(right, cross(lights[light].direction, right), lights[light].direction);
        vec3 seen = offset * map.axes;
        bool is_inside = max(abs(seen.x), abs(seen.y)) * map.uv_scale < 0.5 * seen.z;
        map.tile = is_inside ? casters[caster].tiles[0] : 0;
        map.cascade = is_inside ? 0 : -1;
    }
    return map;
}

ShadowMap map_at(uint light, uint caster, bool is_sun, vec3 position) {
    if (HAS_SUN_MAPS && is_sun) {
        return cascade_at(light, caster, position);
    }
    ShadowMap map = lamp_map_at(light, caster, position);
    map.tile = is_sun ? 0 : map.tile;
    return map;
}

bool has_maps() {
    return HAS_SUN_MAPS || HAS_SPOT_MAPS || HAS_CUBE_MAPS;
}

// Gives u, v and depth.
vec3 project(const ShadowMap map, vec3 position) {
    if (map.is_sun) {
        return map.origin + position * map.axes * vec3(map.uv_scale, map.uv_scale, -map.depth_scale);
    }
    vec3 seen = (position - map.origin) * map.axes;
    return vec3(0.5, 0.5, 0.0) + vec3(seen.xy * map.uv_scale, map.depth_scale) / max(seen.z, 1e-12);
}

// In metres.
float texel_at(const ShadowMap map, const TileArea area, vec3 position) {
    return (map.is_sun ? 1.0 : dot(position - map.origin, map.axes[2])) / (map.uv_scale * area.side);
}

// Falls in proportion to distance.
float linear_depth(const ShadowMap map, float depth) {
    return map.is_sun ? saturate(depth) : linear_from_perspective(depth);
}

#endif
