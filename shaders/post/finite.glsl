// Keeps one broken pixel from spreading.
#ifndef FINITE_GLSL
#define FINITE_GLSL

vec3 finite_or_black(vec3 light) {
    return any(isnan(light)) || any(isinf(light)) ? vec3(0.0) : light;
}

#endif
