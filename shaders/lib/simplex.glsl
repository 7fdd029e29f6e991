// Simplex noise in three dimensions, with its gradient (Perlin, "Noise Hardware", 2001).
#ifndef SIMPLEX_GLSL
#define SIMPLEX_GLSL

#include "lib/math.glsl"

// Brings nearly all values between -1 and 1.
const float SIMPLEX_GAIN = 85.0;

// Each octave is this much finer than the last, and half as strong. It is not 2, so that lattices do not line up.
const float LACUNARITY = 2.03;

// A lattice point's share of the gradient (xyz) and of the value (w), at offset `d` from it.
vec4 simplex_corner(ivec3 corner, vec3 d) {
    uint bits = hash(uint(corner.x) + 7919u * uint(corner.y) + 15485863u * uint(corner.z));
    vec3 slope = vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 511.5 - 1.0;
    // The kernel's radius is that of the simplex's height, so nothing jumps at its faces.
    float t = max(0.5 - dot(d, d), 0.0);
    float ramp = dot(slope, d);
    return t * t * t * vec4(t * slope - 8.0 * ramp * d, t * ramp);
}

// The gradient in xyz and the value in w.
vec4 simplex(vec3 p) {
    vec3 cell = floor(p + (p.x + p.y + p.z) / 3.0);
    vec3 d = p - cell + (cell.x + cell.y + cell.z) / 6.0;
    // The way through the cell goes along the axes in the order of the offset's coordinates.
    vec3 leads = vec3(d.x >= d.y, d.y >= d.z, d.z > d.x);
    vec3 second = min(leads, 1.0 - leads.zxy);
    vec3 third = max(leads, 1.0 - leads.zxy);
    return SIMPLEX_GAIN * (simplex_corner(ivec3(cell), d)
                         + simplex_corner(ivec3(cell + second), d - second + 1.0 / 6.0)
                         + simplex_corner(ivec3(cell + third), d - third + 2.0 / 6.0)
                         + simplex_corner(ivec3(cell + 1.0), d - 0.5));
}

// Octaves too fine for a pixel of width `footprint` fade, and are then not computed.
vec4 fractal_simplex(vec3 p, uint octaves, float footprint) {
    vec4 sum = vec4(0.0);
    float frequency = 1.0;
    float strength = 0.6;
    for (uint octave = 0; octave < octaves && frequency * footprint < 0.6; octave++) {
        float kept = 1.0 - smoothstep(0.3, 0.6, frequency * footprint);
        sum += strength * kept * simplex(frequency * p + 17.0 * float(octave)) * vec4(vec3(frequency), 1.0);
        frequency *= LACUNARITY;
        strength *= 0.5;
    }
    return sum;
}

#endif
