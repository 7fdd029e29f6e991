// The light at any point, from a grid of probes that know how far they can see (Majercik et al., "Dynamic Diffuse
// Global Illumination with Ray-Traced Irradiance Fields", 2019). Each has an octahedral tile in two atlases.
//   probe_light:     irradiance over pi, and in alpha the luminance of what comes straight from the environment
//   probe_distances: for each of its rays, how far that went in spacings, and the square of that
#ifndef PROBES_GLSL
#define PROBES_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/ambient.glsl"
#include "lib/octahedral.glsl"
#include "lib/view.glsl"

const uint PROBES_PER_ROW = 32;

// The outer texels of a tile of light lie on the octahedron's folds, so it needs no border.
const uint PROBE_LIGHT_SIDE = 7;
const uint PROBE_RAY_SIDE = 16;
const uint PROBE_RAYS = 256;

// In spacings: what no corner of a cell is farther than, how far a point is lifted off its surface, and the height over
// a surface from which a probe counts in full.
const float PROBE_REACH = 2.5;
const float PROBE_LIFT = 0.15;
const float PROBE_CLEARANCE = 0.1;

ProbeGrid probe_grid = ambient.probe_grid;

uvec2 probe_tile(uint probe) {
    return uvec2(probe % PROBES_PER_ROW, probe / PROBES_PER_ROW);
}

// In spacings from the first probe.
vec3 place_in_grid(vec3 position) {
    return (position + (view.origin - probe_grid.first)) / probe_grid.spacing;
}

vec3 probe_position(uint probe) {
    uvec3 counts = probe_grid.counts;
    uvec3 cell = uvec3(probe % counts.x, probe / counts.x % counts.y, probe / (counts.x * counts.y));
    return vec3(cell) * probe_grid.spacing - (view.origin - probe_grid.first);
}

// In spacings; negative outside.
float depth_in_grid(vec3 place) {
    return -max_of(max(-place, place - vec3(probe_grid.counts - 1)));
}

// Where in their texels a probe's rays lie. Neighbours then miss different things.
vec2 probe_shift(uint probe) {
    uint bits = hash(probe);
    return (vec2(bits & 0xff, bits >> 8 & 0xff) + 0.5) / 256.0;
}

vec4 light_of_probe(uint probe, vec2 octahedral) {
    vec2 texel = vec2(probe_tile(probe) * PROBE_LIGHT_SIDE) + 0.5 + octahedral * float(PROBE_LIGHT_SIDE - 1);
    return textureLod(sampler2D(probe_light, bilinear), texel / vec2(textureSize(probe_light, 0)), 0.0)
         / probe_grid.scale;
}

// By Chebyshev's inequality, cubed.
float probe_visibility(uint probe, vec3 offset) {
    vec2 within = encode_normal(offset) * float(PROBE_RAY_SIDE) + 0.5 - probe_shift(probe);
    vec2 texel = vec2(probe_tile(probe) * PROBE_RAY_SIDE) + clamp(within, 0.5, float(PROBE_RAY_SIDE) - 0.5);
    vec2 uv = texel / vec2(textureSize(probe_distances, 0));
    vec2 moments = textureLod(sampler2D(probe_distances, bilinear), uv, 0.0).rg;
    float variance = max(moments.y - square(moments.x), 1e-3);
    float bound = variance / (variance + square(max(length(offset) - moments.x, 0.0)));
    return bound * bound * bound;
}

// How much one of the eight probes around a place counts. `facet` is the geometric normal there, or zero in the air.
float probe_weight(vec3 place, vec3 facet, uint corner, bool knows_distances, out uint probe) {
    uvec3 counts = probe_grid.counts;
    vec3 lifted = place + PROBE_LIFT * facet;
    vec3 sides = vec3(uvec3(corner, corner >> 1, corner >> 2) & 1);
    vec3 cell = clamp(floor(lifted), vec3(0.0), vec3(counts - 2)) + sides;
    vec3 shares = 1.001 - min(abs(clamp(lifted, vec3(0.0), vec3(counts - 1)) - cell), 1.0);
    probe = uint(cell.x) + counts.x * (uint(cell.y) + counts.y * uint(cell.z));
    float in_front = facet == vec3(0.0) ? 1.0 : clamp(dot(cell - place, facet) / PROBE_CLEARANCE, 1e-4, 1.0);
    return shares.x * shares.y * shares.z * in_front * (knows_distances ? probe_visibility(probe, lifted - cell) : 1.0);
}

// What arrives around each of three directions, for `with_sky`. Beyond the grid the sky is open.
mat3x4 light_from_probes(vec3 position, vec3 facet, mat3 directions) {
    vec3 place = place_in_grid(position);
    mat3x2 points = mat3x2(encode_normal(directions[0]), encode_normal(directions[1]), encode_normal(directions[2]));
    mat3x4 light = mat3x4(0.0);
    float total = 1e-30;
    [[dont_unroll]] for (uint corner = 0; corner < 8; corner++) {
        uint probe;
        float weight = probe_weight(place, facet, corner, true, probe);
        light += weight * mat3x4(light_of_probe(probe, points[0]), light_of_probe(probe, points[1]),
                                 light_of_probe(probe, points[2]));
        total += weight;
    }
    float inside = smoothstep(-2.0, -1.0, depth_in_grid(place));
    for (uint index = 0; index < 3; index++) {
        vec3 sky = diffuse_sky(directions[index]);
        float open = saturate(light[index].a / total / max(luminance(sky), 1e-20));
        light[index] = mix(OPEN_SKY, vec4(light[index].rgb / total - open * sky, open), inside);
    }
    return light;
}

#endif
