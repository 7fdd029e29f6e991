// Directions in panoramas and cube maps.
#ifndef DIRECTIONS_GLSL
#define DIRECTIONS_GLSL

#include "lib/math.glsl"

// The middle of a panorama is +X, and its top is +Y. `turn` rotates it about Y, in whole turns.
vec2 panorama_uv(vec3 direction, float turn) {
    float longitude = atan(direction.z, direction.x == 0.0 ? 1e-12 : direction.x);
    return vec2(longitude / TAU + 0.5 + turn, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

vec3 panorama_direction(vec2 uv) {
    float longitude = TAU * (uv.x - 0.5);
    return vec3(cos(longitude), 0.0, sin(longitude)) * sin(PI * uv.y) + vec3(0.0, cos(PI * uv.y), 0.0);
}

// The point on the cube of side 2, by Vulkan's table of faces. `uv` runs from 0 to 1.
vec3 cube_point(vec2 uv, uint face) {
    vec2 p = 2.0 * uv - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(side, -p.y, -side * p.x)
         : face < 4 ? vec3(p.x, side, side * p.y)
                    : vec3(side * p.x, -p.y, side);
}

#endif
