// Light from all around, and how much of it creases keep out. Boxes of water share its block, since forward
// shading has all the uniform buffers that a device must offer.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

#extension GL_EXT_samplerless_texture_functions : require

layout(constant_id = 130) const bool HAS_ENVIRONMENT = false;
layout(constant_id = 131) const bool HAS_SSAO = false;
layout(constant_id = 132) const bool HAS_WATER = false;

const uint MAX_POOLS = 4;

// A level box of water.
struct Pool {
    vec3 top; // The middle of the water line.
    float caustics;
    vec3 size;
    float caustics_size;
    vec3 color;
    vec3 absorption; // Per metre.
    vec3 sunlight;   // On the water line, over pi.
    vec2 across;     // Its X axis.
    vec2 phases;     // The slices of `caustic_volume` that show now.
};

layout(set = 1, binding = 30) uniform sampler2D brdf_table;
layout(set = 1, binding = 31) uniform samplerCube reflections; // Level n has a roughness of (n / last) squared.
layout(set = 1, binding = 32) uniform samplerCube irradiance;  // Divided by pi.
layout(set = 1, binding = 33) uniform texture2D ssao;
layout(set = 1, binding = 34) uniform Ambient {
    float intensity;
    float last_level;
    uint pool_count;
    uint is_submerged; // 1 if the camera is in the first.
    Pool pools[MAX_POOLS]; // The nearest first.
} ambient;
layout(set = 1, binding = 35) uniform sampler3D caustic_volume;

float screen_occlusion() {
    return HAS_SSAO ? texelFetch(ssao, ivec2(gl_FragCoord.xy), 0).r : 1.0;
}

#endif
