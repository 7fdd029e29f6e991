// How much of a light reaches a point, by its shadow maps.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/lights.glsl"
#include "lib/shadow_depth.glsl"

// How maps are read.
const uint HARD = 0;
const uint PCF = 1;
const uint VARIANCE = 2;
layout(constant_id = 110) const uint FILTER = HARD;
layout(constant_id = 111) const uint KERNEL = 3; // In texels.
layout(constant_id = 112) const bool HAS_FLAT_MAPS = false;
layout(constant_id = 113) const bool HAS_CUBE_MAPS = false;
layout(constant_id = 114) const bool HAS_TINTS = false;
layout(constant_id = 117) const bool HAS_CASCADES = false;

const uint MAX_CASTING_LIGHTS = 4;
const uint MAX_CASCADES = 4;

// In texels: how far the four outer taps of the smallest kernel lie from the middle one.
const float CROSS_RADIUS = 1.25;

// Keeps rounding in the moments from shadowing a surface with itself.
const float LEAST_VARIANCE = 4e-7;

// A cascade, or a spot light's map.
struct FlatMap {
    mat4 map_from_world; // Gives u, v and depth.
    vec3 up;
    float texel; // In metres; in a spot light's map, at a depth of 1.
};

struct Caster {
    uint first_map;
    uint map_count;
    int cube; // Or -1.
    int tint; // The cube in `tints`, or -1.
    float far;
};

layout(set = 1, binding = 10) uniform ShadowViews {
    FlatMap maps[MAX_CASTING_LIGHTS * MAX_CASCADES];
    Caster casters[MAX_CASTING_LIGHTS];
    float texel_uv;
    float cube_texel; // In metres, at a depth of 1.
    float bleed;
    // How far levels of detail stray: in texels, and in metres where the camera's clip position has a w of 1.
    float caster_error;
    float receiver_error;
} shadow_views;

layout(set = 1, binding = 11) uniform texture2DArray flat_maps;
layout(set = 1, binding = 12) uniform textureCubeArray cube_maps;
layout(set = 1, binding = 13) uniform samplerShadow comparing;
layout(set = 1, binding = 14) uniform texture2DArray flat_moments;
layout(set = 1, binding = 15) uniform textureCubeArray cube_moments;
layout(set = 1, binding = 16) uniform sampler blending_moments;
layout(set = 1, binding = 17) uniform textureCubeArray tints; // What is absorbed; in alpha, the nearest surface.

// Which of the light's flat maps is the finest that holds the point with room for the kernel, or -1.
int find_map(uint light, vec3 position) {
    int found = -1;
    float reach = 0.5 - (0.5 * float(KERNEL) + 2.0) * shadow_views.texel_uv;
    Caster caster = shadow_views.casters[light];
    for (int index = int(caster.map_count) - 1; index >= 0; index--) {
        vec4 point = shadow_views.maps[caster.first_map + index].map_from_world * vec4(position, 1.0);
        // The widest serves up to its edge, or the outermost caster would lose the outer half of its penumbra.
        float served = index + 1 == caster.map_count ? 0.5 : reach;
        found = all(lessThan(abs(point.xy - 0.5 * point.w), vec2(served * point.w))) ? index : found;
    }
    return found;
}

// A point as one of a light's maps sees it: u, v and layer, or a direction and a cube; and its depth there.
struct Lookup {
    vec4 place;
    float depth;
};

// `layer` is -1 for the light's cube.
Lookup look_up_shadow(uint light, int layer, vec3 position) {
    if (HAS_CUBE_MAPS && layer < 0) {
        vec3 offset = position - light_position(light);
        Caster caster = shadow_views.casters[light];
        return Lookup(vec4(offset, caster.cube), NEAR_SHARE * caster.far / max_of(abs(offset)));
    }
    vec4 point = shadow_views.maps[layer].map_from_world * vec4(position, 1.0);
    point.xyz /= HAS_SHADOWED_LOCALS ? point.w : 1.0;
    // A directional light's maps span only the casters' depths. A receiver beyond them counts as the far plane.
    return Lookup(vec4(point.xy, layer, 0.0), saturate(point.z));
}

float compare(uint light, int layer, vec3 position) {
    Lookup at = look_up_shadow(light, layer, position);
    return HAS_CUBE_MAPS && layer < 0
        ? texture(samplerCubeArrayShadow(cube_maps, comparing), at.place, at.depth)
        : texture(sampler2DArrayShadow(flat_maps, comparing), vec4(at.place.xyz, at.depth));
}

// Donnelly and Lauritzen, "Variance Shadow Maps", 2006.
float chebyshev_bound(uint light, int layer, vec3 position) {
    Lookup at = look_up_shadow(light, layer, position);
    vec3 stored = HAS_CUBE_MAPS && layer < 0
        ? textureLod(samplerCubeArray(cube_moments, blending_moments), at.place, 0.0).rgb
        : textureLod(sampler2DArray(flat_moments, blending_moments), at.place.xyz, 0.0).rgb;
    float covered = stored.z;
    vec2 moments = stored.xy / max(covered, 1e-6);
    float behind = max(moments.x - (is_directional(light) ? at.depth : linear_from_perspective(at.depth)), 0.0);
    float variance = max(moments.y - moments.x * moments.x, LEAST_VARIANCE);
    // Cutting off the bound's tail darkens the light that bleeds where shadows overlap.
    float bound = saturate((variance / (variance + behind * behind) - shadow_views.bleed) / (1.0 - shadow_views.bleed));
    return mix(1.0, bound, covered);
}

// Reeves et al., "Rendering Antialiased Shadows with Depth Maps", 1987. `across` holds two steps of one texel.
float percentage_closer(uint light, int layer, vec3 position, mat2x3 across) {
    float lit = 0.0;
    if (KERNEL <= 3) {
        // A turned cross, so that the five bilinear taps fall in five rows and five columns.
        vec2 arm = CROSS_RADIUS * vec2(0.8944, 0.4472);
        for (int tap = 0; tap < 4; tap++) {
            lit += compare(light, layer, position + across * arm);
            arm = vec2(-arm.y, arm.x);
        }
        return (lit + compare(light, layer, position)) / 5.0;
    }
    for (uint tap = 0; tap < KERNEL * KERNEL; tap++) {
        lit += compare(light, layer, position + across * (vec2(tap % KERNEL, tap / KERNEL) - 0.5 * float(KERNEL - 1)));
    }
    return lit / float(KERNEL * KERNEL);
}

// `normal` may be zero, for a point in the air.
float mapped_visibility(uint light, vec3 position, vec3 normal, vec3 l, bool has_levels) {
    int layer = -1;
    float texel = shadow_views.cube_texel * max_of(abs(position - light_position(light)));
    vec3 up = abs(l.y) < 0.7 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
    if (!HAS_CUBE_MAPS || shadow_views.casters[light].cube < 0) {
        int found = HAS_FLAT_MAPS ? find_map(light, position) : -1;
        if (found < 0) {
            return 1.0;
        }
        layer = int(shadow_views.casters[light].first_map) + (HAS_CASCADES ? found : 0);
        texel = shadow_views.maps[layer].texel * (shadow_views.maps[layer].map_from_world * vec4(position, 1.0)).w;
        up = shadow_views.maps[layer].up;
    }
    float stray = max(shadow_views.caster_error * texel,
                      shadow_views.receiver_error * (view.clip_from_world * vec4(position, 1.0)).w);
    position += lift(normal, l, 0.75) * texel + (has_levels ? clear_of_levels(normal, l, stray) : vec3(0.0));
    if (FILTER == HARD) {
        return compare(light, layer, position);
    }
    if (FILTER == VARIANCE) {
        return chebyshev_bound(light, layer, position);
    }
    // The taps slide along the light until they lie in the receiver's plane, so a wide kernel needs no more bias.
    vec3 right = safe_normalize(cross(up, l)) * texel;
    mat2x3 across = mat2x3(right, cross(l, right));
    across -= outerProduct(l, normal * across / max(dot(normal, l), 0.1));
    // The stored normal is good to about a degree, and the outer taps must allow for that.
    return percentage_closer(light, layer, position + normal * (0.02 * float(KERNEL) * texel), across);
}

// What translucent casters let through. A point in front of the nearest of them is not tinted.
vec3 tint(uint light, vec3 position, vec3 l) {
    vec3 offset = position - light_position(light);
    float depth = max_of(abs(offset));
    float texel = 2.0 * depth / float(textureSize(tints, 0).x);
    // The point counts as three texels nearer, so that a surface does not tint itself.
    float own = 1.0 - (depth - 3.0 * texel) / shadow_views.casters[light].far;
    vec3 arm = 0.7 * texel * basis_around(l)[0];
    vec3 absorbed = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec4 place = vec4(offset + arm, shadow_views.casters[light].tint);
        vec4 nearest = textureGather(samplerCubeArray(tints, bilinear), place, 3);
        if (own < max(max_of(nearest.xyz), nearest.w)) {
            absorbed += textureLod(samplerCubeArray(tints, bilinear), place, 0.0).rgb;
        }
        arm = cross(l, arm);
    }
    return 1.0 - absorbed / 4.0;
}

#endif
