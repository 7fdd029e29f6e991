// Makes a texel of `lib/motion.glsl`.
#ifndef VECTOR_GLSL
#define VECTOR_GLSL

#include "lib/motion.glsl"
#include "lib/view.glsl"

// In pixels. What was behind the camera has come at least this far.
const float LONGEST_VECTOR = 30000.0;

// Both are without jitter, and take positions relative to this frame's eye.
layout(set = 0, binding = 1) uniform MotionViews {
    mat4 clip_from_world;
    mat4 last_clip_from_world;
    vec2 half_size;
    float subject_distance;
} views;

// With a w of 0, they are directions.
vec2 pixels_between(vec4 then, vec4 now) {
    vec4 from = views.last_clip_from_world * then;
    vec4 to = views.clip_from_world * now;
    vec2 moved = from.w > 0.0 ? (to.xy / to.w - from.xy / from.w) * views.half_size : vec2(LONGEST_VECTOR);
    return clamp(moved, -LONGEST_VECTOR, LONGEST_VECTOR);
}

vec3 motion_of(vec3 position, vec3 travel) {
    float along_view = min(dot(position, view.forward) / views.subject_distance, 0.5 * SKY_DISTANCE);
    return vec3(pixels_between(vec4(position - travel, 1.0), vec4(position, 1.0)), along_view);
}

// `drift` is that of a layer of clouds at a height of 1.
vec3 motion_of_sky(vec2 uv, vec3 drift) {
    vec3 direction = -to_viewer(position_at(uv, 1.0));
    vec2 moved = pixels_between(vec4(direction - drift * max(direction.y, 0.0), 0.0), vec4(direction, 0.0));
    return vec3(view.perspective > 0.0 ? moved : vec2(0.0), SKY_DISTANCE);
}

// Of what stands still at this depth.
vec3 motion_at(vec2 uv, float depth, vec3 drift) {
    return depth > 0.0 ? motion_of(position_at(uv, depth), vec3(0.0)) : motion_of_sky(uv, drift);
}

#endif
