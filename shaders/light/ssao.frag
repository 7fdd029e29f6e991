// Ambient occlusion from the depth buffer. It tries points in the hemisphere over a pixel, by the cosine and evenly in
// distance, and counts those that lie behind a nearby surface. The 16 pixels of a block each try different ones.
#version 460

#include "lib/brdf.glsl"
#include "lib/gbuffer.glsl"

layout(constant_id = 0) const uint SAMPLES = 8;

// Points stay this share of the radius, and this sine, above the surface, for the sake of its coarse normal.
const float LIFT = 0.02;
const float LEAST_ELEVATION = 0.04;

layout(set = 0, binding = 1) uniform sampler2D depths;
layout(set = 0, binding = 2) uniform sampler2D materials;

layout(push_constant) uniform Reach {
    float radius;
    float strength;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out float openness;

void main() {
    vec2 size = vec2(textureSize(depths, 0));
    vec3 position = position_at(uv, textureLod(depths, uv, 0.0).r);
    vec3 normal = decode_normal(textureLod(materials, uv, 0.0).gb);
    mat3 basis = basis_around(normal);
    uint first = uint(16.0 * ordered_noise(uvec2(gl_FragCoord.xy)));
    float hidden = 0.0;
    for (uint i = 0; i < SAMPLES; i++) {
        // Roberts' low-discrepancy sequence in three dimensions.
        vec3 pick = fract(0.5 + float(first * SAMPLES + i) * vec3(0.8191725, 0.6710436, 0.5497005));
        vec3 point = position + basis * sample_ggx(pick.xy, 1.0) * (pick.z * radius);
        vec4 clip = view.clip_from_world * vec4(point, 1.0);
        // Outside the image, the nearest pixel stands in. Its depth is right only at its own place.
        vec2 seen_at = (clamp(floor((0.5 * clip.xy / clip.w + 0.5) * size), vec2(0.0), size - 1.0) + 0.5) / size;
        float depth = textureLod(depths, seen_at, 0.0).r;
        vec3 offset = position_at(seen_at, max(depth, 1e-12)) - position;
        // What is there has to stand above this surface, or a plane would shade itself, and near enough to matter.
        float distance = length(offset);
        bool is_covered = clip.w > 0.0 && depth * clip.w > clip.z;
        if (is_covered && dot(offset, normal) > LIFT * radius + LEAST_ELEVATION * distance) {
            hidden += saturate(3.0 - distance / radius);
        }
    }
    openness = saturate(1.0 - strength * hidden / float(SAMPLES));
}
