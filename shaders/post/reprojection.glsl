// What `taa` knows of the surface in each pixel, and how that moves from one frame to the next.
#ifndef REPROJECTION_GLSL
#define REPROJECTION_GLSL

#include "lib/motion.glsl"

layout(set = 0, binding = 0) uniform Reprojection {
    mat4 to_last;
    mat4 from_last;
    vec4 departed; // The corners of what has jumped, started or stopped, from 0 to 1 across the last frame.
    vec2 size;
    float perspective;
    float step_ratio; // This frame's scene time over the last one's.
} reprojection;

layout(set = 0, binding = 1) uniform usampler2D last_surfaces;

struct Seen {
    float distance; // As in `lib/motion.glsl`.
    // The rest is for something thinner than a pixel, which is remembered while samples miss it.
    float life; // From 1 down to 0.
    vec3 color;
    vec2 own_motion; // Beyond what the camera's gives.
    vec2 offset;     // From the middle of the pixel.
};

// Compressed light is below this.
const float COLOR_RANGE = 2.5;

uvec4 pack_seen(const Seen seen) {
    uint color = packUnorm4x8(vec4(sqrt(seen.color / COLOR_RANGE), 0.0));
    return uvec4(packHalf2x16(vec2(seen.distance, seen.life)), color, packHalf2x16(seen.own_motion),
                 packHalf2x16(seen.offset));
}

Seen last_seen(ivec2 pixel) {
    uvec4 bits = texelFetch(last_surfaces, pixel, 0);
    vec2 first = unpackHalf2x16(bits.x);
    vec3 root = unpackUnorm4x8(bits.y).rgb;
    return Seen(first.x, first.y, root * root * COLOR_RANGE, unpackHalf2x16(bits.z), unpackHalf2x16(bits.w));
}

// From a place in pixels and a distance, to the same for the other frame's camera.
vec3 reproject(mat4 matrix, vec2 place, float distance) {
    vec2 across = (2.0 * place / reprojection.size - 1.0) * mix(1.0, distance, reprojection.perspective);
    vec3 point = (matrix * vec4(across, distance, 1.0)).xyz;
    vec2 there = point.xy / mix(1.0, max(point.z, 1e-6), reprojection.perspective);
    return vec3((0.5 * there + 0.5) * reprojection.size, point.z);
}

// Where a thin thing is now, if it has kept its course.
vec3 predict(ivec2 last_pixel, const Seen seen) {
    vec3 carried = reproject(reprojection.from_last, vec2(last_pixel) + 0.5 + seen.offset, seen.distance);
    return carried + vec3(seen.own_motion * reprojection.step_ratio, 0.0);
}

// An arrival is the number of the last frame's pixel plus 1. This bit says that it lands here, and not only nearby.
const uint LANDS_HERE = 0x80000000;

#endif
