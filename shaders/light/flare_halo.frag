// A halo with faint spikes, as bright as its source is uncovered.
#version 460
#pragma vertex_shader(light/flare.vert)

#include "lib/view.glsl"

// For each flare, the samples that passed with the depth test, and without it.
layout(set = 0, binding = 1) readonly buffer Samples {
    uvec2 samples[];
};

layout(location = 0) in vec2 corner;
layout(location = 1) flat in uint flare_index;
layout(location = 2) flat in vec3 color;

layout(location = 0) out vec4 radiance;

void main() {
    float uncovered = float(samples[flare_index].x) / max(float(samples[flare_index].y), 1.0);
    float r = length(corner);
    float halo = 1.0 / (1.0 + 120.0 * r * r);
    vec2 turned = abs(mat2(0.966, 0.259, -0.259, 0.966) * corner);
    float spikes = 0.25 * exp(-70.0 * min(turned.x, turned.y) - 2.5 * r);
    radiance = vec4(storable(color * uncovered * (halo + spikes) * square(saturate(1.0 - r * r))), 0.0);
}
