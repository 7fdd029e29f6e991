// The normal of the triangle that a fragment lies on, towards the side that is being drawn.
#ifndef FACET_GLSL
#define FACET_GLSL

#include "lib/math.glsl"

vec3 facet_normal(vec3 position) {
    // Each is normalised first, since the product of two tiny derivatives would underflow.
    return safe_normalize(cross(safe_normalize(dFdy(position)), safe_normalize(dFdx(position))));
}

#endif
