// The samplers that lighting's images share. A stage may have only 16, and a material takes 8.
#ifndef SAMPLERS_GLSL
#define SAMPLERS_GLSL

layout(set = 1, binding = 90) uniform sampler bilinear;
layout(set = 1, binding = 91) uniform sampler trilinear;
layout(set = 1, binding = 92) uniform sampler repeating; // Bilinear.

#endif
