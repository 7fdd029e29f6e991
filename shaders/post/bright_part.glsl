// The light that blooms.
#ifndef BRIGHT_PART_GLSL
#define BRIGHT_PART_GLSL

#include "lib/math.glsl"

// What lies above `threshold`, in the same hue.
vec3 bright_part(vec3 light, float threshold) {
    float brightness = luminance(light);
    return light * saturate((brightness - threshold) / max(brightness, 1e-20));
}

#endif
