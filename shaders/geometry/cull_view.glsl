// What a view asks of a box in an instance's space, be it the instance's own or a cluster's.
#ifndef CULL_VIEW_GLSL
#define CULL_VIEW_GLSL

#include "geometry/culling.glsl"
#include "lib/instance.glsl"

// Pixels along a side of a texel of the pyramid's base.
const uint PYRAMID_BASE = 4;
// A box has to be this share further than what hides it, so that rounding cannot hide it behind itself.
const float DEPTH_MARGIN = 1e-3;

struct CullView {
    vec4 planes[6]; // Inside is not negative, so a plane of zeros passes everything.
    vec4 w_plane;   // Gives the clip position's w.
    vec4 eye;       // Homogeneous: an orthographic view's is a direction.
    vec3 origin;
    float tolerance; // In metres, where w is 1.
    float thinning;  // 0 if it sees thinned instances at any distance.
    uint hides_backs_of; // One of the traits of a batch, or none.
    uvec2 unused;
};

// Which of two phases this is, for a view that skips what is hidden; see `occlusion.rs` and `pyramid.rs`.
const uint EVERYTHING = 0;
const uint BY_QUERIES = 1;
const uint BY_PYRAMID = 2;
layout(constant_id = 90) const uint SELECTION = EVERYTHING;

layout(set = 0, binding = 90) readonly buffer CullViews {
    CullView cull_views[];
};

layout(set = 0, binding = 91) uniform CullPhase {
    mat4 earlier_clip_from_world;
    vec2 size; // Of the view, in pixels.
    uint has_earlier;
    uint is_late;
} phase;

layout(set = 0, binding = 92) uniform sampler2D earlier_pyramid;
layout(set = 0, binding = 93) uniform sampler2D pyramid;

struct Box {
    vec3 center;
    vec3 half_size;
};

bool is_in_frustum(const Placement placement, const Box box) {
    vec4 center = vec4(place(placement, box.center), 1.0);
    bool inside = true;
    for (int i = 0; i < 6; i++) {
        vec4 plane = cull_views[view_number()].planes[i];
        inside = inside && dot(plane, center) + dot(abs(plane.xyz * placement.linear), box.half_size) >= 0.0;
    }
    return inside;
}

// Gives the error that is allowed at a point, in the mesh's units. It goes by the most that an axis is stretched.
vec4 tolerance_plane(const Placement placement) {
    mat3 linear = placement.linear;
    vec4 w_plane = cull_views[view_number()].w_plane;
    float stretch = max_of(vec3(length(linear[0]), length(linear[1]), length(linear[2])));
    vec4 local = vec4(w_plane.xyz * linear, dot(w_plane, vec4(placement.translation, 1.0)));
    return local * (cull_views[view_number()].tolerance / stretch);
}

// The least in a box. It is exact enough that a box inside another never gets less, which would open a crack.
float tolerance_in(vec4 plane, vec3 low, vec3 high) {
    precise vec3 least = min(plane.xyz * low, plane.xyz * high);
    precise float sum = least.x + least.y + least.z + plane.w;
    return sum;
}

bool is_hidden(sampler2D depths, mat4 clip_from_world, const Placement placement, const Box box) {
    vec4 center = clip_from_world * vec4(place(placement, box.center), 1.0);
    mat3x4 axes = mat3x4(clip_from_world) * placement.linear;
    vec3 low = vec3(1e30);
    vec3 high = vec3(-1e30);
    bool is_ahead = true;
    for (uint corner = 0; corner < 8; corner++) {
        vec4 clip = center + axes * (box.half_size * (2.0 * vec3(uvec3(corner) >> uvec3(0, 1, 2) & 1) - 1.0));
        is_ahead = is_ahead && clip.w > 0.0 && clip.z < clip.w;
        low = min(low, clip.xyz / clip.w);
        high = max(high, clip.xyz / clip.w);
    }
    if (!is_ahead) {
        return false;
    }
    vec4 pixels = (0.5 * vec4(low.xy, high.xy) + 0.5) * phase.size.xyxy + vec4(-0.5, -0.5, 0.5, 0.5);
    ivec2 first = ivec2(clamp(pixels.xy, vec2(0.0), phase.size - 1.0)) / int(PYRAMID_BASE);
    ivec2 last = ivec2(clamp(pixels.zw, vec2(0.0), phase.size - 1.0)) / int(PYRAMID_BASE);
    // The box then covers at most 4 by 4 texels.
    int level = findMSB(max(last.x - first.x, last.y - first.y) / 3) + 1;
    float farthest = 1.0;
    for (int y = first.y >> level; y <= last.y >> level; y++) {
        for (int x = first.x >> level; x <= last.x >> level; x++) {
            farthest = min(farthest, texelFetch(depths, ivec2(x, y), level).r);
        }
    }
    return high.z + DEPTH_MARGIN * (high.z + DEPTH_MARGIN) < farthest;
}

// Both phases ask, through one pipeline, and so get one answer.
bool is_early(const Placement placement, const Box box) {
    return phase.has_earlier == 0 || !is_hidden(earlier_pyramid, phase.earlier_clip_from_world, placement, box);
}

bool shows_now(const Placement placement, const Box box) {
    return !is_hidden(pyramid, view.clip_from_world, placement, box);
}

#endif
