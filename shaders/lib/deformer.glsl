// A deformer's numbers, and what it does to a point.
#ifndef DEFORMER_GLSL
#define DEFORMER_GLSL

const uint RIGID = 0;
const uint WOBBLE = 1;
const uint SWAY = 2;
const uint FLUTTER = 3;
const uint TERRAIN = 4;
const uint WAVES = 5;
const uint SNIPPET = 6;

const uint MAX_WAVES = 32;

struct Wave {
    vec2 heading;
    float wavenumber;
    float phase;
    float amplitude;
    float surge; // The amplitude along its heading.
    float inverse_reach;
};

struct Deformer {
    vec3 amplitude;
    float wavenumber;
    float phase;
    float span; // From root to tip; or the terrain's side.
    float foam;
    uint wave_count;
    uint kind;
    Wave waves[MAX_WAVES];
};

struct Deformation {
    vec3 offset;
    mat3 gradient; // Of the offset, by the position. It turns normals.
};

// Gerstner's wave, as in Tessendorf, "Simulating Ocean Water", 2001.
void add_wave(inout Deformation sum, const Wave wave, vec2 place, float share) {
    float angle = wave.wavenumber * dot(wave.heading, place) + wave.phase;
    vec2 turn = share * vec2(cos(angle), sin(angle));
    vec3 heading = vec3(wave.heading.x, 0.0, wave.heading.y);
    vec3 up = vec3(0.0, wave.amplitude, 0.0);
    sum.offset += heading * wave.surge * turn.x + up * turn.y;
    sum.gradient += outerProduct(up * turn.x - heading * wave.surge * turn.y, wave.wavenumber * heading);
}

#endif
