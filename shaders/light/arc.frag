// Electricity: light along the line where a coordinate, disturbed by noise, passes through zero. Three samples a little
// apart soften the line. After Persson's "Electro", 2003.
#version 460
#pragma vertex_shader(light/arc.vert)

#include "lib/layers.glsl"
#include "light/arc.glsl"

// The share of the noise volume that half the quad spans, along and across.
const vec2 NOISE_SPAN = vec2(0.37, 0.2);
const float SAMPLE_SPREAD = 0.008;
const float WANDER = 1.1;
const float FALLOFF = 0.025;

layout(set = 0, binding = 1) uniform sampler3D noise;

layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 position;

layout(location = 0) out vec4 radiance;

// The ends stay on their electrodes.
float distance_to_arc(float y) {
    float push = textureLod(noise, vec3(vec2(corner.x, y) * NOISE_SPAN, 0.0) + offset, 0.0).r;
    return abs(y + WANDER * push * (1.0 - corner.x * corner.x));
}

void main() {
    float mean = 0.25 * (distance_to_arc(corner.y - SAMPLE_SPREAD) + 2.0 * distance_to_arc(corner.y)
                         + distance_to_arc(corner.y + SAMPLE_SPREAD));
    float glow = max(0.0, 1.0 - pow(max(mean, 1e-6), FALLOFF));
    // The quad's own outline must not show.
    vec2 inset = 1.0 - smoothstep(vec2(0.9, 0.6), vec2(1.0), abs(corner));
    vec3 through = fog_transmittance(position) * layers_before(ivec2(gl_FragCoord.xy), gl_FragCoord.z).through;
    radiance = vec4(storable(glow * glow * color * inset.x * inset.y * through), 0.0);
}
