// From exposed light to linear display values.
#ifndef TONE_CURVES_GLSL
#define TONE_CURVES_GLSL

#include "generated/enums.glsl"

#include "lib/math.glsl"

// Khronos PBR Neutral: colours stay as they are up to near white, then compress and pale.
vec3 neutral(vec3 color) {
    const float F90 = 0.04;
    const float COMPRESSION_START = 0.8 - F90;
    const float DESATURATION = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2.0 * F90 ? darkest - darkest * darkest / (4.0 * F90) : F90;
    float peak = max_of(color);
    if (peak <= COMPRESSION_START) {
        return color;
    }
    float new_peak = 1.0 - square(1.0 - COMPRESSION_START) / (peak + 1.0 - 2.0 * COMPRESSION_START);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

// Sobotka's AgX, with Wrensch's polynomial for its contrast curve.
vec3 agx(vec3 color) {
    const mat3 INSET = mat3(0.8424791, 0.0423282, 0.0423757,
                            0.0784336, 0.8784686, 0.0784336,
                            0.0792237, 0.0791661, 0.8791430);
    const float LOWEST_STOP = -12.47393;
    const float HIGHEST_STOP = 4.026069;
    vec3 x = clamp((log2(max(INSET * color, 1e-10)) - LOWEST_STOP) / (HIGHEST_STOP - LOWEST_STOP), 0.0, 1.0);
    vec3 encoded = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(inverse(INSET) * encoded, 0.0), vec3(2.2));
}

// Hill's fit of the ACES reference rendering and output transforms.
vec3 aces(vec3 color) {
    const mat3 TO_ACES = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 FROM_ACES = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = TO_ACES * color;
    return FROM_ACES * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081));
}

vec3 tone_map(uint curve, vec3 color) {
    switch (curve) {
    case TONE_CURVE_NEUTRAL:
        return neutral(color);
    case TONE_CURVE_AGX:
        return agx(color);
    case TONE_CURVE_ACES:
        return aces(color);
    case TONE_CURVE_REINHARD:
        return color / (1.0 + color);
    default:
        return color;
    }
}

#endif
