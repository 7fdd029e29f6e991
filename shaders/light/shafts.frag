// How much of the fog in front of each pixel the sun reaches. Each step stands for an equal share of that fog's light.
#version 460

#include "lib/shadows.glsl"

layout(constant_id = 0) const uint STEPS = 8;

layout(set = 0, binding = 1) uniform sampler2D depths;

layout(push_constant) uniform Reach {
    float farthest; // Beyond this the fog counts as lit.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out float sunlit;

// The distance along `ray` at which fog_transmittance() has fallen to `transmittance`.
float distance_at(vec3 ray, float transmittance) {
    float level_distance = -log(transmittance) / view.fog_density;
    float climb = view.fog_falloff * ray.y;
    return abs(climb * level_distance) > 1e-3 ? -log(max(1.0 - climb * level_distance, 1e-9)) / climb : level_distance;
}

void main() {
    vec3 end = position_at(uv, max(textureLod(depths, uv, 0.0).r, 1e-12));
    vec3 ray = -to_viewer(end);
    float length_to_end = dot(end, ray);
    vec3 start = (end - ray * length_to_end) * (1.0 - view.perspective);
    float marched = 1.0 - fog_transmittance(ray * min(length_to_end, farthest));
    float noise = ordered_noise(uvec2(gl_FragCoord.xy));
    float hidden = 0.0;
    for (uint i = 0; i < STEPS; i++) {
        vec3 point = start + ray * distance_at(ray, 1.0 - marched * (float(i) + noise) / float(STEPS));
        hidden += 1.0 - visibility_in_air(0, 0, true, point);
    }
    sunlit = 1.0 - hidden / float(STEPS) * marched / max(1.0 - fog_transmittance(end), 1e-9);
}
