// A probe keeps what each of its rays has found. Their directions never change, so its light does not boil, and
// further bounces need no further rays.
#ifndef PROBE_RAY_GLSL
#define PROBE_RAY_GLSL

#include "lib/probes.glsl"

struct ProbeRay {
    vec4 light;      // Without that of the probe that it ends in; and the luminance of the environment's part.
    vec3 weight;     // Of that probe's light.
    uint probe;      // Its number, and from bit 16 on the normal there.
    vec3 emitted;    // What one point of an emitter brings to the probe itself, over its chance.
    uint to_emitter;
};

// The cube of its length is the inverse of the solid angle that it stands for, up to a factor.
vec3 probe_ray(uint probe, uint ray) {
    vec2 texel = vec2(ray % PROBE_RAY_SIDE, ray / PROBE_RAY_SIDE);
    return on_octahedron((texel + probe_shift(probe)) / float(PROBE_RAY_SIDE));
}

#endif
