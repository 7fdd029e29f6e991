// Makes the guides, and starts each texel's samples: from nothing, or from those of its surface in the last frame.
#version 460

#include "indirect/samples.glsl"
#include "lib/gbuffer_read.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool HAS_SAMPLES = false;
layout(constant_id = 1) const bool HAS_HISTORY = false;

layout(set = 0, binding = 1, rgba32ui) writeonly uniform uimage2D guides;
layout(set = 0, binding = 2, rgba16f) writeonly uniform image2DArray samples;
layout(set = 0, binding = 3) uniform utexture2D last_guides;
layout(set = 0, binding = 4) uniform texture2DArray last_samples;
layout(set = 0, binding = 5) uniform texture2D motion;

layout(push_constant) uniform Start {
    mat4 last_clip_from_world;
    vec3 camera_step;
    float gain; // From the last frame's scale of light to this one's; 0 if that is spoilt.
    vec2 motion_to_uv;
    float most_paths;
    int stride;
    float roughest;
};

// A reflection slides over its surface, so the sharper it is, the fewer paths it keeps while the camera moves.
float most_glossy_paths(float roughness) {
    return camera_step == vec3(0.0) ? most_paths : min(most_paths, 1.0 + 24.0 * roughness);
}

void carry_over(const Guide own, vec3 facet, ivec2 pixel, inout vec4 layers[SAMPLE_LAYERS]) {
    vec2 size = vec2(textureSize(depths, 0));
    vec2 uv = (vec2(pixel) + 0.5) / size;
    vec2 last_uv = uv - texelFetch(motion, pixel, 0).xy * motion_to_uv;
    vec4 if_still = last_clip_from_world * vec4(own.position, 1.0);
    // What moves by itself has left its old plane too.
    float own_travel = distance((0.5 * if_still.xy / max(if_still.w, 1e-20) + 0.5) * size, last_uv * size);
    float span = pixel_size(own.position, size.y) * (float(stride) + 2.0 * max(own_travel - 1.0, 0.0));
    vec2 place = (last_uv * size - 0.5 - float(stride / 2)) / float(stride);
    vec2 totals = vec2(0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec2 at = round(place) + vec2(tap % 3 - 1, tap / 3 - 1);
        ivec2 texel = clamp(ivec2(at), ivec2(0), textureSize(last_guides, 0) - 1);
        Guide other = unpack_guide(texelFetch(last_guides, texel, 0));
        bool is_same = vec2(texel) == at && dot(other.normal, own.normal) > 0.7
                    && off_plane(other.position - camera_step - own.position, facet, span) < 1.0;
        // Jitter can put a texel at an edge on either surface. Its neighbours then stand in.
        vec2 shares = max(1.0 - abs(place - at), 0.0);
        float weight = is_same ? shares.x * shares.y + 1e-3 : 0.0;
        vec2 weights = weight * vec2(1.0, other.roughness >= 0.0);
        for (uint layer = 0; layer < SAMPLE_LAYERS && weight > 0.0; layer++) {
            layers[layer] += weights[uint(layer >= GLOSSY_SAMPLES)] * texelFetch(last_samples, ivec3(texel, layer), 0);
        }
        totals += weights;
    }
    for (uint layer = 0; layer < SAMPLE_LAYERS; layer++) {
        bool is_spread = layer == DIFFUSE_SAMPLES + 1 || layer == GLOSSY_SAMPLES + 1;
        layers[layer] *= (is_spread ? vec4(gain, 1.0, gain, 1.0) : vec4(gain))
                       / max(totals[uint(layer >= GLOSSY_SAMPLES)], 1e-9);
    }
    layers[DIFFUSE_SAMPLES + 1].w = min(layers[DIFFUSE_SAMPLES + 1].w, most_paths);
    layers[GLOSSY_SAMPLES + 1].w = min(layers[GLOSSY_SAMPLES + 1].w, most_glossy_paths(max(own.roughness, 0.0)));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(guides)))) {
        return;
    }
    ivec2 size = textureSize(depths, 0);
    ivec2 pixel = pixel_of_texel(texel, stride, size);
    bool has_lobe;
    Surface s = reflecting_surface(pixel, (vec2(pixel) + 0.5) / vec2(size), has_lobe);
    bool is_drawn = texelFetch(depths, pixel, 0).r > 0.0;
    Guide own = Guide(s.position, s.normal, has_lobe && s.roughness < roughest ? s.roughness : -1.0);
    imageStore(guides, texel, is_drawn ? pack_guide(own) : pack_guide(Guide(vec3(0.0), vec3(0.0), -1.0)));

    vec4 layers[SAMPLE_LAYERS];
    for (uint layer = 0; layer < SAMPLE_LAYERS; layer++) {
        layers[layer] = vec4(0.0);
    }
    if (HAS_HISTORY && is_drawn && gain > 0.0) {
        carry_over(own, s.geometric_normal, pixel, layers);
    }
    for (uint layer = 0; HAS_SAMPLES && layer < SAMPLE_LAYERS; layer++) {
        imageStore(samples, ivec3(texel, layer), rounded(layers[layer]));
    }
}
