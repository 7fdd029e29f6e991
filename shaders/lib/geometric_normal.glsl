// The normal of the triangle that a fragment lies on, towards the side that is being drawn.
#ifndef GEOMETRIC_NORMAL_GLSL
#define GEOMETRIC_NORMAL_GLSL

#include "lib/math.glsl"

vec3 geometric_normal_at(vec3 position) {
    // Each is normalised first, since the product of two tiny derivatives would underflow.
    return safe_normalize(cross(safe_normalize(dFdy(position)), safe_normalize(dFdx(position))));
}

#endif
