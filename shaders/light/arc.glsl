// One electric arc.
#ifndef ARC_GLSL
#define ARC_GLSL

#include "lib/view.glsl"

layout(push_constant) uniform Discharge {
    vec3 middle;
    float half_width;
    vec3 to_end;
    vec3 color;  // Times the intensity.
    vec3 offset; // Into the noise, which time moves.
};

#endif
