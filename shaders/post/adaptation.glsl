// What the eye has made of the light so far.
#ifndef ADAPTATION_GLSL
#define ADAPTATION_GLSL

struct Adaptation {
    float exposure;  // For the light as it is stored.
    float luminance; // The image's geometric mean, in the scene's own units.
    float stops;     // Of the exposure, for light in those units.
    float dazzle;    // From 0 to 1, while the exposure is too high.
    float white;     // The radiance that the exposure turns into 1.
};

#endif
