// Reads a material's maps at a hit: by UVs, which a height map may have moved, or from three sides (Geiss, "Generating
// Complex Procedural Terrains Using the GPU", 2007).
#ifndef MAP_READER_GLSL
#define MAP_READER_GLSL

#include "lib/hit.glsl"
#include "lib/surface_gradient.glsl"
#include "lib/textures.glsl"

uint uv_set_of(Material m, uint map) {
    return FACTOR(m, maps[map].flags) & UV_SET_BITS;
}

// `uvs` is the pair that has the map's set.
TexturePlace place_in(Material m, uint map, Uvs uvs) {
    mat2 turn = mat2(FACTOR(m, maps[map].turn));
    mat3x2 own = uv_set_of(m, map) % 2 == 0 ? mat3x2(uvs.value.xy, uvs.dx.xy, uvs.dy.xy)
                                            : mat3x2(uvs.value.zw, uvs.dx.zw, uvs.dy.zw);
    own = turn * own;
    return TexturePlace(own[0] + FACTOR(m, maps[map].offset), own[1], own[2]);
}

#define PAIR_OF(hit, map) (has_attribute(hit.attributes, MORE_UVS) ? uv_set_of(hit.material, map) / 2 : 0)
#define PLACE_OF(hit, map) \
    place_in(hit.material, map, PAIR_OF(hit, map) > 0 ? hit.more_uvs[PAIR_OF(hit, map) - 1] : hit.uvs)
#define READ_MAP(hit, map) \
    (HAS_MAP(hit.material, map) ? READ_TEXTURE(hit.material, map, PLACE_OF(hit, map)) : vec4(1.0))

// Of the sides that face X, Y and Z.
struct Sides {
    Uvs x;
    Uvs y;
    Uvs z;
    vec3 weights;
};

// `axes` takes a point to a side's u and v.
Uvs on_side(mat3 point_and_steps, mat3x2 axes) {
    mat3x2 side = axes * point_and_steps;
    return Uvs(side[0].xyxy, side[1].xyxy, side[2].xyxy);
}

// `normal` is carried into the solid's space by the way that the triangle lies in both.
Sides triplanar_sides(Hit hit, mat2x3 screen_basis, vec3 normal) {
    vec3 along = hit.solid_steps * (normal * screen_basis);
    vec3 weights = along + normal_across(hit.solid_steps) * dot(normal, hit.geometric_normal);
    weights *= weights;
    weights *= weights;
    weights *= weights;
    mat3 p = mat3(hit.solid_position, hit.solid_steps[0], hit.solid_steps[1]);
    // Images stand upright on the sides that face X and Z.
    return Sides(on_side(p, mat3x2(0, 0, 0, -1, 1, 0)), on_side(p, mat3x2(1, 0, 0, 0, 0, 1)),
                 on_side(p, mat3x2(1, 0, 0, -1, 0, 0)), weights / max(weights.x + weights.y + weights.z, 1e-12));
}

#define READ_SIDE(m, map, side) READ_TEXTURE(m, map, place_in(m, map, side))
#define THREE_SIDES(m, map, sides) \
    mat3x4(READ_SIDE(m, map, sides.x), READ_SIDE(m, map, sides.y), READ_SIDE(m, map, sides.z))

// The steps stay those of the polygon's UVs, since a relief's jump at its outlines.
#define READ_MOVED(m, map, uvs) READ_TEXTURE_GRAD(m, map, place_in(m, map, uvs))

#define READ_MAIN_MAP(hit, sides, map) \
    (!HAS_MAP(hit.material, map)            ? vec4(1.0) \
     : HAS(hit.material, TRIPLANAR)         ? THREE_SIDES(hit.material, map, sides) * sides.weights \
     : HAS(hit.material, PARALLAX | RELIEF) ? READ_MOVED(hit.material, map, hit.uvs) \
                                            : READ_TEXTURE(hit.material, map, PLACE_OF(hit, map)))

// Of the height that the normal map describes, in the solid's space.
vec3 triplanar_gradient(Material m, Sides sides) {
    mat3x4 texels = THREE_SIDES(m, MAP_NORMAL, sides);
    vec2 x = slope_of(texels[0].rgb, PARAMETER(m, normal_scale));
    vec2 y = slope_of(texels[1].rgb, PARAMETER(m, normal_scale));
    vec2 z = slope_of(texels[2].rgb, PARAMETER(m, normal_scale));
    return mat3(0.0, -x.y, x.x, y.x, 0.0, y.y, z.x, -z.y, 0.0) * sides.weights;
}

#endif
