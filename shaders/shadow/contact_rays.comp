// A shadow map's bias and filter let light past a caster that is a few texels away, as in a groove under a thin roof.
// Where a map holds something else near a pixel's surface, a short ray decides. Each leading light has a layer.
#version 460

#include "shadow/pixel_rays.glsl"

#include "lib/gbuffer.glsl"
#include "lib/shadows.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// In texels, beyond the kernel. A caster that is further away lets no light past, and keeps its filtered edge.
const float REACH = 6.0;

// In radians, roughly. Stored normals and depths are not good enough to tell less.
const float LEAST_TILT = 0.15;

layout(set = 0, binding = 1) uniform texture2D depths;
layout(set = 0, binding = 2) uniform texture2D materials;
layout(set = 0, binding = 3, rgba8) writeonly uniform image2DArray lit;

layout(push_constant) uniform Contacts {
    float level_lift; // In pixels: rays see the finest level of detail.
};

// Whether the four nearest texels hold, within `reach` of the point, anything but its own plane as biased.
bool is_in_doubt(const ShadowMap map, const TileArea area, vec3 position, vec3 normal, vec3 l, float reach) {
    vec3 point = project(map, position);
    vec3 place = place_in(area, point.xy, vec2(0.0));
    vec4 stored = textureGather(sampler2DArray(depth_pages, blending_moments), place / vec3(page_sides.xx, 1.0));
    vec4 nearer = map.is_sun ? (stored - point.z) / map.depth_scale
                             : (1.0 - point.z / max(stored, 1e-20)) * distance(position, map.origin);
    vec2 corner = -fract(place.xy - 0.5);
    float texel = texel_at(map, area, position);
    vec2 tilt = normal * mat2x3(map.axes) * texel;
    vec4 heights = nearer * dot(normal, l) + dot(tilt, corner) + tilt.x * vec4(0, 1, 1, 0) + tilt.y * vec4(1, 1, 0, 0);
    bool is_parallel = distance(heights, heights.yzwx) < LEAST_TILT * texel;
    return (heights.x > 0.0 || !is_parallel) && any(lessThan(nearer, vec4(reach)));
}

float let_through(ivec3 place) {
    vec2 size = vec2(imageSize(lit).xy);
    vec2 uv = (vec2(place.xy) + 0.5) / size;
    float depth = texelFetch(depths, place.xy, 0).r;
    vec4 material = texelFetch(materials, place.xy, 0);
    vec3 normal = decode_normal(material.gb);
    vec3 position = position_at(uv, depth);
    vec3 l;
    if (depth == 0.0 || is_area(place.z) || max_of(arriving(place.z, position, l)) <= 0.0 || dot(normal, l) <= 0.0) {
        return 1.0;
    }
    ShadowMap map = map_at(place.z, lights[place.z].caster, is_directional(place.z), position);
    TileArea area = area_of(map.tile, page_sides.x);
    float pixel = distance(position, position_at(uv + vec2(0.0, 1.0 / size.y), depth));
    float stray = has_levels(material) ? level_lift * pixel : 0.0;
    float reach = (REACH + float(KERNEL)) * texel_at(map, area, position) + 4.0 * stray;
    if ((map.tile & HAS_DEPTH) == 0 || !is_in_doubt(map, area, position, normal, l, reach)) {
        return 1.0;
    }
    vec3 start = ray_start(uv, depth, normal, size.y) + normal * stray;
    float end = map.is_sun ? reach : min(reach, 0.5 * distance(start, map.origin));
    // What is translucent has its tint from the maps.
    return float(max_of(transmittance(Segment(start, l, 0.0, end), SHADOW_CASTER | CROSSES_SOLIDS)) > 0.0);
}

void main() {
    ivec3 place = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(place, imageSize(lit)))) {
        imageStore(lit, place, vec4(let_through(place)));
    }
}
