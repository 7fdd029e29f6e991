// A translucent caster absorbs its share of what is left, and leaves how near it is in alpha, which blends by maximum.
#version 460
#pragma vertex_shader(geometry/mesh.vert)
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/fragment_surface.glsl"
#include "lib/shadow_depth.glsl"
#include "lib/shadow_tile.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;
layout(constant_id = 1) const bool IS_EXACT = false;

// In texels: how far a lookup's taps reach.
const float TAP_REACH = 2.0;

layout(set = 0, binding = 2) uniform texture2DArray depth_pages;

layout(push_constant) uniform Tile {
    uint tile;
    uint page_side;
    uint tint_side;
    uint is_perspective;
};

layout(location = 0) out vec4 tint;

// Then it must not tint what hides it. At a shadow's edge it stays, or untinted light would leak into the filter.
bool is_behind_opaque() {
    TileArea own = area_of(tile, tint_side);
    vec2 uv = (gl_FragCoord.xy - own.corner) / own.side;
    vec2 arm = vec2(TAP_REACH / own.side);
    for (int tap = 0; tap < 5; tap++) {
        vec3 place = place_in(area_of(tile, page_side), tap == 0 ? uv : uv + arm, vec2(0.0));
        if (texelFetch(depth_pages, ivec3(place), 0).r <= gl_FragCoord.z) {
            return false;
        }
        arm = vec2(-arm.y, arm.x);
    }
    return true;
}

// Alpha is the strength of the colour, so that even an alpha of 1 lets it through.
vec3 through_sorted(const Surface s) {
    return IS_BLENDED      ? mix(vec3(1.0), s.base_color, s.alpha)
         : DRAW_HAS(GLASS) ? s.base_color
                           : s.base_color * s.transmission * (1.0 - s.metallic);
}

// As a shadow ray finds it. Each face of a solid does half of the tinting.
vec3 through_exact(const Hit hit, const Surface s) {
    float thickness = PARAMETER(hit.material, thickness) * READ_MAP(hit, MAP_THICKNESS).g * hit.thickness_scale;
    vec3 color = DRAW_HAS(THICK | GLASS) ? sqrt(s.base_color * exp(-FACTOR(hit.material, absorption) * thickness))
                                         : s.base_color;
    float share = DRAW_HAS(GLASS | FILM) ? 1.0 : s.transmission * (1.0 - s.metallic);
    vec3 ray = is_perspective != 0 ? s.position : transpose(view.clip_from_world)[2].xyz;
    float grazing = schlick_weight(abs(dot(s.normal, safe_normalize(ray))));
    share *= 1.0 - mix(max_of(s.dielectric_f0), s.dielectric_f90, grazing);
    return mix(stain(s), color * share, IS_BLENDED ? s.alpha : 1.0);
}

void main() {
    Hit hit = fragment_hit();
    Surface s = fragment_surface(hit);
    vec3 through = IS_EXACT ? through_exact(hit, s) : through_sorted(s);
    keep_transparent_part(s, IS_BLENDED);
    if (is_behind_opaque()) {
        discard;
    }
    tint = vec4(1.0 - through, is_perspective != 0 ? linear_from_perspective(gl_FragCoord.z) : gl_FragCoord.z);
}
