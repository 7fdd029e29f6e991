// Resamples a panorama into a cube map. Several taps for each texel keep the energy of a small sun.
#version 460

#include "lib/directions.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const uint TAPS_PER_SIDE = 1;

layout(set = 0, binding = 0) uniform sampler2D panorama;
layout(set = 0, binding = 1, rgba16f) uniform writeonly imageCube cube;

layout(push_constant) uniform Rotation {
    float turn;
};

void main() {
    uvec3 texel = gl_GlobalInvocationID;
    float size = float(imageSize(cube).x);
    float level = log2(float(textureSize(panorama, 0).x) / (PI * size * float(TAPS_PER_SIDE))) + 0.5;
    vec3 sum = vec3(0.0);
    for (uint tap = 0; tap < TAPS_PER_SIDE * TAPS_PER_SIDE; tap++) {
        vec2 offset = (vec2(tap % TAPS_PER_SIDE, tap / TAPS_PER_SIDE) + 0.5) / float(TAPS_PER_SIDE);
        vec3 direction = normalize(cube_point((vec2(texel.xy) + offset) / size, texel.z));
        sum += textureLod(panorama, panorama_uv(direction, turn), level).rgb;
    }
    imageStore(cube, ivec3(texel), vec4(sum / float(TAPS_PER_SIDE * TAPS_PER_SIDE), 1.0));
}
