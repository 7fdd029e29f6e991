// A wave is the paths that are traced together. Time runs in phases: in each, one pixel of every block of 16 by 16 gets
// a path, and 256 phases make a sub-frame. A wave is any run of phases, so its size has no effect on the picture.
#ifndef WAVE_GLSL
#define WAVE_GLSL

#include "lib/math.glsl"

const uint BLOCK_SIDE = 16;
const uint PHASES = 256;
const uint PATH_GROUP = 64;
const uint IN_AIR = 0xffffffff;

struct Path {
    vec3 origin;
    float start;      // See `Segment`.
    vec3 direction;
    float density;    // With which the last surface chose that direction.
    vec3 throughput;
    uint counts;      // Of its bounces, and from bit 16 on of its segments. The top 3 bits are flags.
    vec3 radiance;
    uint medium;      // The material that it is inside.
};

layout(set = 0, binding = 1) buffer Paths {
    Path paths[];
};

// Two lists of the paths that go on, each as long as `paths`. A round reads one and writes the other.
layout(set = 0, binding = 2) buffer Queues {
    uint given_up;
    uint lengths[2];
    uint entries[];
} queues;

struct PathWave {
    uvec2 size;
    uint first_phase;
    uint phase_count;
    uint seed;
    uint path_count;
};

// Which of a pixel's paths this is.
struct PathName {
    uvec2 pixel;
    uint sub_frame;
    uint seed;
};

// In Bayer's order: each pair of bits picks a quarter, from the coarsest down.
uvec2 pixel_of_phase(uint phase) {
    uvec2 pixel = uvec2(0);
    for (uint level = 0; level < 4; level++) {
        uint quarter = phase >> 2 * level;
        pixel = pixel << 1 | uvec2(quarter ^ quarter >> 1, quarter) & 1;
    }
    return pixel;
}

// A block's paths lie together.
PathName name_of(const PathWave wave, uint path) {
    uint block = path / wave.phase_count;
    uint phase = wave.first_phase + path % wave.phase_count;
    uint columns = (wave.size.x + BLOCK_SIDE - 1) / BLOCK_SIDE;
    uvec2 pixel = BLOCK_SIDE * uvec2(block % columns, block / columns) + pixel_of_phase(phase % PHASES);
    return PathName(pixel, phase / PHASES, hash(wave.seed + hash(pixel.x | pixel.y << 16)));
}

#endif
