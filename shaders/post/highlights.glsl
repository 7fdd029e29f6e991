// A reversible curve that flattens all above white. Samples are averaged under it, so that a bright one weighs no more
// in its pixel than it would on the display (Karis, "High Quality Temporal Supersampling", 2014). Below white it
// changes nothing, so ordinary edges keep their true coverage.
#ifndef HIGHLIGHTS_GLSL
#define HIGHLIGHTS_GLSL

#include "lib/math.glsl"

// By how much the curve rises each time that light grows e times. Half floats need more room.
const float FLOAT_SHOULDER = 0.02;
const float HALF_SHOULDER = 0.1;

layout(set = 0, binding = 8) readonly buffer Display {
    float exposure; // What stored light has yet to be multiplied by.
} display;

// A whole power of two, so that an exposure that adapts seldom changes the curve, and loses no precision when it does.
float in_stops(float exposure) {
    return exp2(floor(log2(exposure)));
}

vec3 compress_highlights(vec3 stored, float shoulder) {
    vec3 light = stored * in_stops(display.exposure);
    return min(light, 1.0) + shoulder * log(1.0 + max(light - 1.0, 0.0) / shoulder);
}

vec3 expand_highlights(vec3 compressed, float shoulder) {
    vec3 light = min(compressed, 1.0) + shoulder * (exp(max(compressed - 1.0, 0.0) / shoulder) - 1.0);
    return min(light / in_stops(display.exposure), BRIGHTEST);
}

#endif
