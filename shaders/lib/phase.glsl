// Where a droplet sends light, per steradian, given the cosine of the angle by which it is turned. `g` is the mean of
// that cosine (Henyey and Greenstein, "Diffuse Radiation in the Galaxy", 1941).
#ifndef PHASE_GLSL
#define PHASE_GLSL

#include "lib/math.glsl"

float henyey_greenstein(float cosine, float g) {
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

#endif
