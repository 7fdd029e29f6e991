// Reads a material's main maps: by UVs, which a height map may have moved, or from three sides (Geiss, "Generating
// Complex Procedural Terrains Using the GPU", 2007).
#ifndef MAP_READER_GLSL
#define MAP_READER_GLSL

#include "lib/surface_gradient.glsl"
#include "lib/deform.glsl"
#include "lib/material.glsl"

layout(location = 7) in vec4 more_uvs[MORE_UV_PAIRS];

vec2 place_of(uint map, vec4 first_uvs) {
    uint pair = HAS_MORE_UVS ? factors.mappings[map].pair : 0;
    return map_uv(map, pair > 0 ? more_uvs[pair - 1] : first_uvs);
}

// A macro, because some devices index an array of samplers only by constants.
#define READ_MAP(map, uvs) (has_map(map) ? texture(maps[map], place_of(map, uvs)) : vec4(1.0))

struct MapPlace {
    vec4 uvs;
    vec4 dx; // Of the polygon's UVs. Those of a relief jump at its outlines.
    vec4 dy;
    vec3 point;   // In the solid's space.
    vec3 weights; // Of the sides that face X, Y and Z.
};

// `normal` is carried into the solid's space by the way that the triangle lies in both.
vec3 triplanar_weights(vec3 point, mat2x3 screen_basis, vec3 geometric_normal, vec3 normal) {
    vec3 along = mat2x3(dFdx(point), dFdy(point)) * (normal * screen_basis);
    vec3 across = safe_normalize(cross(safe_normalize(dFdy(point)), safe_normalize(dFdx(point))));
    vec3 weights = along + across * dot(normal, geometric_normal);
    weights *= weights;
    weights *= weights;
    weights *= weights;
    return weights / max(weights.x + weights.y + weights.z, 1e-12);
}

// Images stand upright on the sides that face X and Z.
mat3x4 three_sides(sampler2D image, uint map, vec3 p) {
    return mat3x4(texture(image, map_uv(map, vec4(p.z, -p.y, 0.0, 0.0))),
                  texture(image, map_uv(map, vec4(p.x, p.z, 0.0, 0.0))),
                  texture(image, map_uv(map, vec4(p.x, -p.y, 0.0, 0.0))));
}

vec4 read_at(sampler2D image, uint map, MapPlace at) {
    if (IS_TRIPLANAR) {
        return three_sides(image, map, at.point) * at.weights;
    }
    if (HEIGHT_MODE != FLAT) {
        return textureGrad(image, map_uv(map, at.uvs), map_step(map, at.dx), map_step(map, at.dy));
    }
    return texture(image, place_of(map, at.uvs));
}

#define READ_MAIN_MAP(map, at) (has_map(map) ? read_at(maps[map], map, at) : vec4(1.0))

// Of the height that the normal map describes, in the solid's space.
vec3 triplanar_gradient(MapPlace at) {
    mat3x4 texels = three_sides(maps[NORMAL_MAP], NORMAL_MAP, at.point);
    vec2 x = slope_of(texels[0].rgb, factors.normal_scale);
    vec2 y = slope_of(texels[1].rgb, factors.normal_scale);
    vec2 z = slope_of(texels[2].rgb, factors.normal_scale);
    return mat3(0.0, -x.y, x.x, y.x, 0.0, y.y, z.x, -z.y, 0.0) * at.weights;
}

#endif
