// Reads a material's maps at a hit: by UVs, which a height map may have moved, or from three sides (Geiss, "Generating
// Complex Procedural Terrains Using the GPU", 2007).
#ifndef MAP_READER_GLSL
#define MAP_READER_GLSL

#include "lib/hit.glsl"
#include "lib/surface_gradient.glsl"
#include "lib/textures.glsl"

// `uvs` is the pair that has the map's set.
TexturePlace place_in(const MaterialMap map, const Uvs uvs) {
    mat3x2 own = (map.flags & UV_SET_BITS) % 2 == 0 ? mat3x2(uvs.value.xy, uvs.dx.xy, uvs.dy.xy)
                                                    : mat3x2(uvs.value.zw, uvs.dx.zw, uvs.dy.zw);
    own = mat2(map.turn) * own;
    return TexturePlace(own[0] + map.offset, own[1], own[2]);
}

vec4 read_map(TEXTURE_PARAMETERS, const Uvs uvs) {
    return read_texture(TEXTURE_ARGUMENTS, place_in(map, uvs));
}

#define PAIR_OF(hit, which) ((FACTOR(hit.material, maps[which].flags) & UV_SET_BITS) / 2)
#define UVS_OF(hit, which) hit.uvs[has_attribute(hit.attributes, MORE_UVS) ? PAIR_OF(hit, which) : 0]
#define READ_MAP(hit, which) \
    (HAS_MAP(hit.material, which) ? read_map(TEXTURE_OF(hit.material, which), UVS_OF(hit, which)) : vec4(1.0))

// Of the sides that face X, Y and Z.
struct Sides {
    Uvs uvs[3];
    vec3 weights;
};

// `axes` takes a point to a side's u and v.
Uvs on_side(mat3 point_and_steps, mat3x2 axes) {
    mat3x2 side = axes * point_and_steps;
    return Uvs(side[0].xyxy, side[1].xyxy, side[2].xyxy);
}

// `normal` is carried into the solid's space by the way that the triangle lies in both.
Sides triplanar_sides(const Hit hit, mat2x3 screen_basis, vec3 normal) {
    vec3 along = hit.solid_steps * (normal * screen_basis);
    vec3 weights = along + normal_across(hit.solid_steps) * dot(normal, hit.geometric_normal);
    weights *= weights;
    weights *= weights;
    weights *= weights;
    mat3 p = mat3(hit.solid_position, hit.solid_steps[0], hit.solid_steps[1]);
    // Images stand upright on the sides that face X and Z.
    Uvs uvs[3] = {on_side(p, mat3x2(0, 0, 0, -1, 1, 0)), on_side(p, mat3x2(1, 0, 0, 0, 0, 1)),
                  on_side(p, mat3x2(1, 0, 0, -1, 0, 0))};
    return Sides(uvs, weights / max(weights.x + weights.y + weights.z, 1e-12));
}

// The texels of the three sides, or else the one at `uvs` first. Drivers inline each read before they drop those that a
// pipeline does not need, so fewer reads in the source make pipelines sooner.
mat3x4 read_sides(TEXTURE_PARAMETERS, const Material m, const Uvs uvs, const Sides sides) {
    mat3x4 texels = mat3x4(0.0);
    bool is_triplanar = HAS(m, TRIPLANAR);
    bool is_moved = HAS(m, PARALLAX | RELIEF);
    for (uint side = 0; side < (is_triplanar ? 3 : 1); side++) {
        TexturePlace at = place_in(map, is_triplanar ? sides.uvs[side] : uvs);
        // The steps stay those of the polygon's UVs, since a relief's jump at its outlines.
        texels[side] = is_moved ? read_texture_grad(TEXTURE_ARGUMENTS, at) : read_texture(TEXTURE_ARGUMENTS, at);
    }
    return texels;
}

vec4 mix_sides(const Material m, mat3x4 texels, vec3 weights) {
    return HAS(m, TRIPLANAR) ? texels * weights : texels[0];
}

#define READ_SIDES(hit, sides, which) \
    read_sides(TEXTURE_OF(hit.material, which), hit.material, UVS_OF(hit, which), sides)
#define READ_MAIN_MAP(hit, sides, which) \
    (HAS_MAP(hit.material, which) ? mix_sides(hit.material, READ_SIDES(hit, sides, which), sides.weights) : vec4(1.0))

// Of the height that the normal map's three texels describe, in the solid's space.
vec3 triplanar_gradient(mat3x4 texels, float scale, vec3 weights) {
    vec2 x = slope_of(texels[0].rgb, scale);
    vec2 y = slope_of(texels[1].rgb, scale);
    vec2 z = slope_of(texels[2].rgb, scale);
    return mat3(0.0, -x.y, x.x, y.x, 0.0, y.y, z.x, -z.y, 0.0) * weights;
}

#endif
