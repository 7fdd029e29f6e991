// Keeps one broken pixel from spreading.
#ifndef FINITE_GLSL
#define FINITE_GLSL

// By its bits, since a driver may compile `isnan` and `isinf` away.
bool is_finite(vec3 v) {
    return !any(equal(floatBitsToUint(v) & 0x7f800000, uvec3(0x7f800000)));
}

vec3 finite_or_black(vec3 light) {
    return is_finite(light) ? light : vec3(0.0);
}

#endif
