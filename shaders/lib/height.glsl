// Finds where the view ray meets a height map that lies under the polygon: in one step (Kaneko et al., "Detailed Shape
// Representation with Parallax Mapping", 2001), or by a search (Policarpo et al., "Real-Time Relief Mapping on
// Arbitrary Polygonal Surfaces", 2005).
#ifndef HEIGHT_GLSL
#define HEIGHT_GLSL

#include "lib/map_reader.glsl"
#include "lib/math.glsl"

// Tangents of the view angle. Past these, offsets grow no more.
const float STEEPEST_PARALLAX = 3.0;
const float STEEPEST_RELIEF = 12.0;

const float TEXELS_PER_STEP = 2.0;
const uint BISECTIONS = 3;

// From 0 at the polygon to 1 at the bottom.
float depth_at(TEXTURE_PARAMETERS, vec2 uv, float level) {
    return 1.0 - read_texture_lod(TEXTURE_ARGUMENTS, uv, level).a;
}

// The ray goes from `uv` at depth 0 to `uv + sweep` at depth 1.
float search_relief(TEXTURE_PARAMETERS, vec2 uv, vec2 sweep, float level) {
    // A far surface reads a small mip, of which the ray crosses few texels.
    float texels = length(sweep * texture_size(TEXTURE_ARGUMENTS)) * exp2(-level);
    float stride = 1.0 / clamp(ceil(texels / TEXELS_PER_STEP), 1.0, float(HEIGHT_STEPS));
    // Each is a depth along the ray, and how far the ray is above the surface there.
    vec2 above = vec2(0.0, depth_at(TEXTURE_ARGUMENTS, uv, level));
    vec2 below = above;
    while (below.y > 0.0 && below.x < 1.0) {
        above = below;
        below.x = min(below.x + stride, 1.0);
        below.y = depth_at(TEXTURE_ARGUMENTS, uv + sweep * below.x, level) - below.x;
    }
    for (uint i = 0; i < BISECTIONS && texels > 1.0; i++) {
        float depth = 0.5 * (above.x + below.x);
        vec2 middle = vec2(depth, depth_at(TEXTURE_ARGUMENTS, uv + sweep * depth, level) - depth);
        above = middle.y > 0.0 ? middle : above;
        below = middle.y > 0.0 ? below : middle;
    }
    return mix(above.x, below.x, saturate(above.y / max(above.y - below.y, 1e-6)));
}

// Moves `uvs` to the hit, and returns how far along the ray that lies. `axes` holds the gradients of u and v.
float sink(TEXTURE_PARAMETERS, const Material m, inout Uvs uvs, mat2x3 axes, vec3 normal, vec3 v) {
    float cosine = dot(normal, v);
    vec3 level_part = v - normal * cosine;
    float steepest = HAS(m, RELIEF) ? STEEPEST_RELIEF : STEEPEST_PARALLAX;
    float to_bottom = FACTOR(m, height_depth) / max(max(cosine, length(level_part) / steepest), 1e-6);
    vec2 sweep = -level_part * to_bottom * axes;
    TexturePlace at = place_in(map, uvs);
    vec2 size = texture_size(TEXTURE_ARGUMENTS);
    float level = 0.5 * log2(max(length(at.dx * size) * length(at.dy * size), 1.0));
    float depth = HAS(m, RELIEF) ? search_relief(TEXTURE_ARGUMENTS, at.uv, mat2(map.turn) * sweep, level)
                                 : depth_at(TEXTURE_ARGUMENTS, at.uv, level);
    uvs.value.xy += sweep * depth;
    return to_bottom * depth;
}

#endif
