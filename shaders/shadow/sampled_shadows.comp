// One shadow for all the casting lights that do not lead, from a few rays. A point of light that brings a ray's share
// or more gets one, and an exact shadow. The others are sampled by what they bring, and a blur of the hidden and the
// whole part gives their ratio (Heitz et al., "Combining Analytic Direct Illumination and Stochastic Shadows", 2018).
#version 460

#include "shadow/pixel_rays.glsl"

#include "lib/clusters.glsl"
#include "lib/direct_light.glsl"
#include "lib/gbuffer_read.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// The layers. The first two are shares of the unshadowed light.
const uint LIT_EXACTLY = 0;
const uint LEFT_TO_SAMPLES = 1;
const uint SAMPLES_LIT = 2;
const uint SAMPLES_TAKEN = 3;
const uint SAMPLED_LAYERS = 4;
layout(set = 0, binding = 1, rgba16f) writeonly uniform image2DArray sampled;

layout(push_constant) uniform Band {
    uint first_row;
    uint row_end;
    uint ray_count;
};

struct Pixel {
    Surface s;
    Response r;
    uvec2 cluster;
    uint light_count;
};

struct Candidate {
    uint light;
    vec3 amount;
    float weight;
    bool is_point;
};

Candidate candidate(const Pixel p, uint index) {
    uint light = light_at(p.cluster, counts.leading + index);
    vec3 l;
    vec3 amount = lights[light].caster >= 0 ? unshadowed(p.s, p.r, light, light < shadowed_end(), l) : vec3(0.0);
    return Candidate(light, amount, amount.r + amount.g + amount.b, lights[light].size == 0.0);
}

// The light of the candidates that are left to samples, and in alpha how many others shine.
vec4 survey(const Pixel p, float least_exact, out uint shining) {
    vec4 sum = vec4(0.0);
    shining = 0;
    for (uint index = 0; index < p.light_count; index++) {
        Candidate it = candidate(p, index);
        shining += uint(it.weight > 0.0);
        sum += it.is_point && it.weight > least_exact ? vec4(0.0, 0.0, 0.0, 1.0) : vec4(it.amount, 0.0);
    }
    return sum;
}

mat4x3 sample_lights(ivec2 pixel) {
    vec2 size = vec2(imageSize(sampled).xy);
    vec2 uv = (vec2(pixel) + 0.5) / size;
    uint model;
    Pixel p;
    p.s = stored_surface(pixel, uv, model);
    p.r = respond(p.s, to_viewer(p.s.position));
    p.cluster = cluster_at(vec2(pixel) + 0.5, p.s.position);
    p.light_count = unclustered_end() - counts.leading + p.cluster.y;

    uint shining;
    vec3 whole = survey(p, FARTHEST, shining).rgb;
    float least_exact = shining <= ray_count ? 0.0 : dot(whole, vec3(1.0)) / float(ray_count);
    vec4 left = survey(p, least_exact, shining);
    float sample_count = max(float(ray_count) - left.a, 2.0);
    float stride = dot(left.rgb, vec3(1.0)) / sample_count;

    vec3 start = ray_start(uv, texelFetch(polygon_depths, pixel, 0).r, p.s.geometric_normal, size.y);
    float noise = fract(ordered_noise(pixel) + hammersley(view.sub_frame % 64, 1).y / 16.0);
    mat4x3 result = mat4x3(0.0);
    // Evenly spaced samples along the running sum of the weights. The walk stands apart from the rays, so that
    // neighbouring threads trace theirs together.
    float until_sample = noise * stride;
    uint next = 0;
    Candidate it = Candidate(0, vec3(0.0), 0.0, true);
    for (uint ray = 0; ray < ray_count + 2; ray++) {
        bool is_exact = false;
        for (; !is_exact && until_sample >= 0.0 && next < p.light_count; next++) {
            it = candidate(p, next);
            is_exact = it.is_point && it.weight > least_exact;
            until_sample -= is_exact ? 0.0 : it.weight;
        }
        if (!is_exact && until_sample >= 0.0) {
            break;
        }
        // Roberts's sequence, through a block of pixels.
        uint place = 16 * ray + uint(16.0 * ordered_noise(pixel)) + 61 * view.sub_frame;
        vec2 aim = sqrt(fract(0.754878 * float(place % 4096))) * on_circle(0.569840 * float(place % 4096));
        vec4 found = shadow_ray(it.light, start, p.s.geometric_normal, aim);
        if (is_exact) {
            result[LIT_EXACTLY] += it.amount * found.rgb;
        } else {
            vec3 hue = found.a > 0.0 ? it.amount / (it.weight * sample_count) : vec3(0.0);
            result[SAMPLES_LIT] += hue * found.rgb;
            result[SAMPLES_TAKEN] += hue;
            until_sample += stride;
        }
    }
    result[LIT_EXACTLY] /= max(whole, 1e-30);
    result[LEFT_TO_SAMPLES] = left.rgb / max(whole, 1e-30);
    return result;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row);
    if (pixel.x >= imageSize(sampled).x || pixel.y >= row_end) {
        return;
    }
    mat4x3 result = texelFetch(depths, pixel, 0).r > 0.0 ? sample_lights(pixel) : mat4x3(0.0);
    for (int layer = 0; layer < SAMPLED_LAYERS; layer++) {
        imageStore(sampled, ivec3(pixel, layer), vec4(result[layer], 0.0));
    }
}
