// How much of a light reaches a point, by its shadow maps.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "lib/light_shape.glsl"
#include "lib/shadow_maps.glsl"

// In texels: how far the four outer taps of the smallest kernel lie from the middle one.
const float CROSS_RADIUS = 1.25;

// Keeps rounding in the moments from shadowing a surface with itself.
const float LEAST_VARIANCE = 4e-7;

// The stored normal is good to about a degree, which is this slope.
const float NORMAL_ERROR = 0.02;

// For area lights. A caster's spread is its distance from the receiver over that from the light.
const uint SEARCH_TAPS = 12;
const uint PENUMBRA_TAPS = 20;
const float WIDEST_SPREAD = 2.0;

// A directional light's maps span only the casters' depths. A receiver beyond them counts as the far plane.
float compare(const TileArea area, vec3 point, vec2 texels_off) {
    vec3 place = place_in(area, point.xy, texels_off);
    vec4 coordinates = vec4(place.xy / float(page_sides.x), place.z, saturate(point.z));
    return texture(sampler2DArrayShadow(depth_pages, comparing), coordinates);
}

// Donnelly and Lauritzen, "Variance Shadow Maps", 2006.
float chebyshev_bound(const ShadowMap map, const TileArea area, vec3 point) {
    vec3 place = place_in(area, point.xy, vec2(0.0)) / vec3(page_sides.xx, 1.0);
    vec3 stored = textureLod(sampler2DArray(moment_pages, blending_moments), place, 0.0).rgb;
    float covered = stored.z;
    vec2 moments = stored.xy / max(covered, 1e-6);
    float behind = max(moments.x - linear_depth(map, point.z), 0.0);
    float variance = max(moments.y - moments.x * moments.x, LEAST_VARIANCE);
    // Cutting off the bound's tail darkens the light that bleeds where shadows overlap.
    float bleed = bleed_and_errors.x;
    return mix(1.0, saturate((variance / (variance + behind * behind) - bleed) / (1.0 - bleed)), covered);
}

// Reeves et al., "Rendering Antialiased Shadows with Depth Maps", 1987. `slope` is the receiver's depth per texel: the
// taps lie in its plane, so a wide kernel needs no more bias.
float percentage_closer(const TileArea area, vec3 point, vec2 slope) {
    float lit = 0.0;
    if (KERNEL <= 3) {
        // A turned cross, so that the five bilinear taps fall in five rows and five columns.
        vec2 arm = CROSS_RADIUS * vec2(0.8944, -0.4472);
        for (int tap = 0; tap < 4; tap++) {
            lit += compare(area, point + vec3(0.0, 0.0, dot(slope, arm)), arm);
            arm = vec2(-arm.y, arm.x);
        }
        return (lit + compare(area, point, vec2(0.0))) / 5.0;
    }
    for (uint tap = 0; tap < KERNEL * KERNEL; tap++) {
        vec2 arm = vec2(tap % KERNEL, tap / KERNEL) - 0.5 * float(KERNEL - 1);
        lit += compare(area, point + vec3(0.0, 0.0, dot(slope, arm)), arm);
    }
    return lit / float(KERNEL * KERNEL);
}

// The spread of the caster on the line from a lamp's middle to `aside` of the receiver, or 0. What does not rise above
// the receiver's plane by `bias` casts nothing on it.
float spread_at(uint light, uint caster, vec3 position, vec3 normal, vec3 aside, float bias) {
    ShadowMap map = lamp_map_at(light, caster, position + aside);
    vec3 point = project(map, position + aside);
    ivec3 texel = ivec3(place_in(area_of(map.tile, page_sides.x), point.xy, vec2(0.0)));
    float stored = (map.tile & HAS_DEPTH) == 0 ? 0.0 : texelFetch(depth_pages, texel, 0).r;
    float spread = stored / point.z - 1.0;
    vec3 found = (aside + (map.origin - position) * spread) / max(1.0 + spread, 1.0);
    return spread > 0.0 && dot(found, normal) > bias + NORMAL_ERROR * length(found) ? spread : 0.0;
}

// Fernando, "Percentage-Closer Soft Shadows", 2005, with taps that have the light's own shape and weights.
float penumbra(uint light, uint caster, vec3 position, vec3 normal, float texel, float noise) {
    Face face = face_of(light, position);
    float jitter = fract(8.0 * noise + 0.31);
    float own = spread_at(light, caster, position, normal, vec3(0.0), texel);
    vec2 found = vec2(own, own > 0.0);
    for (uint tap = 0; tap < SEARCH_TAPS; tap++) {
        float searched = WIDEST_SPREAD * pow((float(tap) + 0.5 + 0.5 * jitter) / float(SEARCH_TAPS), 2.5);
        vec3 aside = point_on(face, on_circle(0.381966 * float(tap) + noise)) * searched;
        float spread = spread_at(light, caster, position, normal, aside, texel);
        // A caster that spreads less is not between the light and this point.
        found += spread > 0.7 * searched ? vec2(spread, 1.0) : vec2(0.0);
    }
    if (found.y == 0.0) {
        return 1.0;
    }
    float spread = max(found.x / found.y, 1.5 * texel / lights[light].size);
    vec2 lit = vec2(0.0);
    for (uint tap = 0; tap < PENUMBRA_TAPS; tap++) {
        vec3 on_light = point_on(face, on_disc(tap, PENUMBRA_TAPS, jitter, noise));
        bool is_lit = spread_at(light, caster, position, normal, on_light * spread, texel) == 0.0;
        lit += vec2(is_lit, 1.0) * weight_of(face.center + on_light, normal);
    }
    return lit.x / max(lit.y, 1e-30);
}

// A point that is to be shadowed.
struct Receiver {
    vec3 position;
    vec3 normal; // The triangle's, or zero in the air.
    bool has_levels;
    float noise;
};

float mapped_visibility(uint light, uint caster, bool is_sun, const Receiver at, vec3 l) {
    ShadowMap map = map_at(light, caster, is_sun, at.position);
    bool is_soft = FILTER != HARD && is_area(light) && at.normal != vec3(0.0);
    if ((map.tile & HAS_DEPTH) == 0 && !is_soft) {
        return 1.0;
    }
    TileArea area = area_of(map.tile, page_sides.x);
    float texel = texel_at(map, area, at.position);
    vec2 strays = bleed_and_errors.yz * vec2(texel, (view.clip_from_world * vec4(at.position, 1.0)).w);
    vec3 position = at.position + (at.has_levels ? clear_of_levels(at.normal, l, max(strays.x, strays.y)) : vec3(0.0));
    if (is_soft) {
        return penumbra(light, caster, position, at.normal, texel, at.noise);
    }
    position += lift(at.normal, l, 0.75) * texel;
    if (FILTER == HARD) {
        return compare(area, project(map, position), vec2(0.0));
    }
    if (FILTER == VARIANCE) {
        return chebyshev_bound(map, area, project(map, position));
    }
    float depth_per_metre = map.depth_scale / (map.is_sun ? 1.0 : distance(position, map.origin));
    vec2 slope = at.normal * mat2x3(map.axes) * -depth_per_metre
               / (max(dot(at.normal, l), 0.1) * map.uv_scale * area.side);
    return percentage_closer(area, project(map, position + at.normal * (NORMAL_ERROR * float(KERNEL) * texel)), slope);
}

// What translucent casters let through. A point in front of the nearest of them is not tinted.
vec3 tint(uint light, uint caster, bool is_sun, const Receiver at, vec3 l) {
    ShadowMap map = map_at(light, caster, is_sun, at.position);
    if ((map.tile & HAS_TINT) == 0) {
        return vec3(1.0);
    }
    TileArea area = area_of(map.tile, page_sides.y);
    // The point counts as nearer than all of its own surface that the taps can meet.
    float steepness = length(cross(at.normal, l)) / max(abs(dot(at.normal, l)), 0.125);
    float nearer = texel_at(map, area, at.position) * (MAY_TINT_ITSELF ? 2.0 + 2.5 * steepness : 1.0);
    float own = linear_depth(map, project(map, at.position + l * nearer).z) + 2.0 / 65535.0;
    vec2 uv = project(map, at.position).xy;
    bool is_in_air = at.normal == vec3(0.0);
    vec2 arm = is_in_air ? vec2(0.0) : vec2(0.63, 0.31);
    vec3 absorbed = vec3(0.0);
    for (int tap = 0; tap < (is_in_air ? 1 : 4); tap++) {
        vec3 place = place_in(area, uv, arm) / vec3(page_sides.yy, 1.0);
        vec4 nearest = textureGather(sampler2DArray(tint_pages, bilinear), place, 3);
        if (own < max(max_of(nearest.xyz), nearest.w)) {
            absorbed += textureLod(sampler2DArray(tint_pages, bilinear), place, 0.0).rgb;
        }
        arm = vec2(-arm.y, arm.x);
    }
    return 1.0 - absorbed / (is_in_air ? 1.0 : 4.0);
}

// With one comparison, for the many steps through fog.
float visibility_in_air(uint light, uint caster, bool is_sun, vec3 position) {
    ShadowMap map = map_at(light, caster, is_sun, position);
    return (map.tile & HAS_DEPTH) == 0 ? 1.0
                                       : compare(area_of(map.tile, page_sides.x), project(map, position), vec2(0.0));
}

#endif
