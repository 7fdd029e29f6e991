// Noise that repeats, for the textures that compute shaders make. A point runs from 0 to 1 over one repeat.
#ifndef PERIODIC_NOISE_GLSL
#define PERIODIC_NOISE_GLSL

// Unrolled, these loops would take a software driver longer to compile than to run.
#extension GL_EXT_control_flow_attributes : require

#include "lib/math.glsl"

// Three numbers from 0 up to 1.
vec3 random_in_cell(ivec3 cell, ivec3 cells, uint seed) {
    uvec3 wrapped = uvec3(vec3(cell) - vec3(cells) * floor((vec3(cell) + 0.5) / vec3(cells)));
    uint bits = hash(hash(wrapped.x | wrapped.y << 10 | wrapped.z << 20) + seed);
    return vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 1024.0;
}

// Gradient noise (Perlin, "Improving Noise", 2002) with a mean of 0 and a standard deviation of about 1.
float periodic_gradient_noise(vec2 point, ivec2 cells, uint seed) {
    vec2 scaled = point * vec2(cells);
    vec2 within = fract(scaled);
    vec2 blend = within * within * within * (within * (6.0 * within - 15.0) + 10.0);
    float sum = 0.0;
    [[dont_unroll]] for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        float angle = TAU * random_in_cell(ivec3(ivec2(floor(scaled)) + corner, 0), ivec3(cells, 1), seed).x;
        vec2 weight = mix(1.0 - blend, blend, vec2(corner));
        sum += weight.x * weight.y * dot(vec2(cos(angle), sin(angle)), within - vec2(corner));
    }
    return 4.0 * sum;
}

// Octaves of it, each `gain` times as strong as the one before, with the same deviation in all.
float periodic_fractal_noise(vec2 point, ivec2 cells, int octaves, float gain, uint seed) {
    float sum = 0.0;
    float variance = 0.0;
    float amplitude = 1.0;
    [[dont_unroll]] for (int octave = 0; octave < octaves; octave++) {
        // Shifted, since every octave is 0 on its lattice.
        sum += amplitude * periodic_gradient_noise(point + 0.137 * float(octave), cells << octave, seed + octave);
        variance += amplitude * amplitude;
        amplitude *= gain;
    }
    return sum * inversesqrt(variance);
}

// The squared distance, in cells, to the nearest of one random point in each cell (Worley, "A Cellular Texture Basis
// Function", 1996).
float periodic_cell_noise(vec3 point, ivec3 cells, uint seed) {
    vec3 scaled = point * vec3(cells);
    float nearest = 1.0;
    [[dont_unroll]] for (int i = 0; i < 27; i++) {
        ivec3 cell = ivec3(floor(scaled)) + ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        vec3 offset = vec3(cell) + random_in_cell(cell, cells, seed) - scaled;
        nearest = min(nearest, dot(offset, offset));
    }
    return nearest;
}

#endif
