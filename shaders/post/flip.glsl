// FLIP: how different two images look when they are shown in turn (Andersson et al., "FLIP: A Difference Evaluator for
// Alternating Images", 2020). Its filters are separable, so one pass runs along rows and one down columns.
#ifndef FLIP_GLSL
#define FLIP_GLSL

#include "lib/math.glsl"

const int FLIP_RADIUS = 10;
const uint FLIP_TAPS = 21;

// Linear sRGB to XYZ over its white point.
const mat3 XYZ_FROM_RGB = mat3(0.433941, 0.212673, 0.017757,
                               0.376207, 0.715152, 0.109468,
                               0.189852, 0.072175, 0.872775);

layout(set = 0, binding = 0) uniform FlipFilters {
    vec4 colors[FLIP_TAPS];   // What the eye resolves of Y and Cx, and the two parts of Cz.
    vec4 features[FLIP_TAPS]; // A Gaussian, and its first and second derivative.
} filters;

#endif
