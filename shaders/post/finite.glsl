// Keeps one broken pixel from spreading.
#ifndef FINITE_GLSL
#define FINITE_GLSL

vec3 finite_or_black(vec3 light) {
    // By its bits, since a driver may compile `isnan` and `isinf` away.
    return any(equal(floatBitsToUint(light) & 0x7f800000, uvec3(0x7f800000))) ? vec3(0.0) : light;
}

#endif
