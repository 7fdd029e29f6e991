// Adds up each probe's rays, with the last round's light at their ends, which is one more bounce. Nine spherical
// harmonics hold irradiance (Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps",
// 2001).
#version 460

#include "indirect/probe_ray.glsl"

layout(local_size_x = 32) in;

// Adds the emitters' own light to the last round's instead. Paths sample that themselves.
layout(constant_id = 0) const bool ADDS_EMITTERS = false;

const uint THREADS = 32;
const uint HARMONICS = 9;

// For the polynomials below: the square of each one's norm, times the cosine lobe's coefficient, over pi.
const float WEIGHTS[HARMONICS] = {1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375};

layout(set = 0, binding = 1) readonly buffer ProbeRays {
    ProbeRay probe_rays[];
};

layout(set = 0, binding = 2, rgba16f) writeonly uniform image2D next;

layout(push_constant) uniform Round {
    float next_scale;
};

shared vec4 sums[HARMONICS][THREADS];
shared float solid_angles[THREADS];

float[HARMONICS] polynomials(vec3 d) {
    return float[](1.0, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3.0 * d.y * d.y - 1.0, d.x * d.x - d.z * d.z);
}

void main() {
    uint probe = gl_WorkGroupID.x;
    uint thread = gl_LocalInvocationID.x;
    vec4 own[HARMONICS];
    for (uint term = 0; term < HARMONICS; term++) {
        own[term] = vec4(0.0);
    }
    float own_angle = 0.0;
    for (uint ray = thread; ray < PROBE_RAYS; ray += THREADS) {
        uint index = probe * PROBE_RAYS + ray;
        vec3 direction = probe_ray(probe, ray);
        float angle = ADDS_EMITTERS ? 1.0 : pow(dot(direction, direction), -1.5);
        vec4 light = vec4(0.0);
        if (ADDS_EMITTERS) {
            direction = on_octahedron(unpackUnorm2x16(probe_rays[index].to_emitter));
            light.rgb = probe_rays[index].emitted / (4.0 * PI);
        } else {
            uint end = probe_rays[index].probe;
            vec3 rest = light_of_probe(end & 0xffff, unpackUnorm4x8(end).zw).rgb;
            light = probe_rays[index].light + vec4(probe_rays[index].weight * rest, 0.0);
        }
        float values[HARMONICS] = polynomials(normalize(direction));
        for (uint term = 0; term < HARMONICS; term++) {
            own[term] += light * (angle * values[term]);
        }
        own_angle += angle;
    }
    for (uint term = 0; term < HARMONICS; term++) {
        sums[term][thread] = own[term];
    }
    solid_angles[thread] = own_angle;
    barrier();
    if (thread < HARMONICS) {
        vec4 sum = vec4(0.0);
        float whole = 0.0;
        for (uint other = 0; other < THREADS; other++) {
            sum += sums[thread][other];
            whole += solid_angles[other];
        }
        sums[thread][0] = sum * WEIGHTS[thread] / whole;
    }
    barrier();
    for (uint index = thread; index < PROBE_LIGHT_SIDE * PROBE_LIGHT_SIDE; index += THREADS) {
        uvec2 texel = uvec2(index % PROBE_LIGHT_SIDE, index / PROBE_LIGHT_SIDE);
        vec2 point = vec2(texel) / float(PROBE_LIGHT_SIDE - 1);
        float values[HARMONICS] = polynomials(decode_normal(point));
        vec4 light = vec4(0.0);
        for (uint term = 0; term < HARMONICS; term++) {
            light += sums[term][0] * values[term];
        }
        light = max(light, 0.0) + (ADDS_EMITTERS ? light_of_probe(probe, point) : vec4(0.0));
        imageStore(next, ivec2(probe_tile(probe) * PROBE_LIGHT_SIDE + texel), min(light * next_scale, BRIGHTEST));
    }
}
