// Shadow rays from the surface in a pixel. Include it first.
#ifndef PIXEL_RAYS_GLSL
#define PIXEL_RAYS_GLSL

#include "lib/trace.glsl"

#include "lib/light_shape.glsl"

// A pixel's position is off its triangle by a small part of a pixel, since vertices snap to a grid.
const float LIFT_PIXELS = 0.05;

vec3 ray_start(vec2 uv, float depth, vec3 normal, float rows) {
    vec3 position = position_at(uv, depth);
    float lift = LIFT_PIXELS * distance(position, position_at(uv + vec2(0.0, 1.0 / rows), depth))
               + 8.0 * ROUNDING * max_of(abs(position) + abs(eye_from_anchor));
    vec3 v = to_viewer(position);
    return position + (normal + (dot(normal, v) < 0.0 ? reflect(v, normal) : v)) * lift;
}

// What gets through from one point of a light, and in alpha how much that point counts.
vec4 shadow_ray(uint light, vec3 start, vec3 normal, vec2 aim) {
    Segment segment = Segment(start, vec3(0.0), 0.0, FARTHEST);
    segment.direction = towards_light(light, start, aim, segment.end);
    float weight = is_area(light) ? weight_of(segment.direction * segment.end, normal) : 1.0;
    return vec4(transmittance(segment, SHADOW_CASTER | CROSSES_SOLIDS | TINTS), weight);
}

#endif
