// Light from all around, and how much of it creases keep out.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

layout(constant_id = 130) const bool HAS_ENVIRONMENT = false;
layout(constant_id = 131) const bool HAS_SSAO = false;

layout(set = 1, binding = 30) uniform sampler2D brdf_table;
layout(set = 1, binding = 31) uniform samplerCube reflections; // Level n has a roughness of (n / last) squared.
layout(set = 1, binding = 32) uniform samplerCube irradiance;  // Divided by pi.
layout(set = 1, binding = 33) uniform sampler2D ssao;
layout(set = 1, binding = 34) uniform Ambient {
    float intensity;
    float last_level;
} ambient;

float screen_occlusion() {
    return HAS_SSAO ? texelFetch(ssao, ivec2(gl_FragCoord.xy), 0).r : 1.0;
}

#endif
