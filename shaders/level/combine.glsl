// Blends a surface's stages in gamma space, as the game does in a pass for each.
//
// Every blend is linear in what is there before it. So all stages together turn what lies behind, b, into
// `own + kept * b`, and one shader can work out both terms without knowing b.
#ifndef COMBINE_GLSL
#define COMBINE_GLSL

#include "level/stages.glsl"

// Clouds lie on a sphere, `cloud_height` above a world of this radius.
const float WORLD_RADIUS = 4096.0;

// Where turbulence takes the clouds to be.
const float SKY_DISTANCE = 2048.0;

layout(set = 1, binding = 52) uniform sampler2D images[8];

layout(location = 0) in vec4 uv_pairs[4];
layout(location = 4) in vec4 vertex_color;
layout(location = 5) in vec4 shares;
layout(location = 6) in vec2 fog_path;
layout(location = 7) in vec3 direction;

struct Layers {
    vec3 own;
    vec3 kept;
    bool has_depth;
};

// What the stages of one pixel have in common.
struct Pixel {
    float fog;
    vec2 cloud_uv;
    bool is_lit; // Otherwise lightmaps are white.
};

vec2 cloud_uv(vec3 ray) {
    float radius = WORLD_RADIUS + look.cloud_height;
    float rise = ray.z * WORLD_RADIUS;
    float travel = sqrt(square(rise) + square(radius) - square(WORLD_RADIUS)) - rise;
    return acos(clamp(ray.xy * travel / radius, -1.0, 1.0));
}

// The sides at +X, +Y and +Z make the upper row, and their opposites the lower.
vec4 sky_box(sampler2D sides, vec3 ray) {
    vec3 reach = abs(ray);
    vec3 side = reach.z >= max(reach.x, reach.y) ? vec3(2.0, ray.z, -ray.y)
              : reach.y >= reach.x               ? vec3(1.0, ray.y, ray.x * sign(ray.y))
                                                 : vec3(0.0, ray.x, -ray.y * sign(ray.x));
    vec2 uv = 0.5 + 0.5 * vec2(side.z, side.x == 2.0 ? ray.x * sign(ray.z) : -ray.z) / abs(side.y);
    float margin = 1.0 / float(textureSize(sides, 0).y);
    return textureLod(sides, (vec2(side.x, side.y < 0.0) + clamp(uv, margin, 1.0 - margin)) / vec2(3.0, 2.0), 0.0);
}

vec4 stage_color(uint code, int stage, sampler2D image, vec2 uv, const Pixel pixel) {
    vec4 color = vec4(1.0);
    if (digit(code, IMAGE) == TEXTURE) {
        uv = IS_SKY ? modified_uv(code, stage, vec3(pixel.cloud_uv, 0.0), SKY_DISTANCE * normalize(direction)) : uv;
        color = MIP_BIAS_QUARTERS == 0 ? texture(image, uv) : texture(image, uv, -0.25 * float(MIP_BIAS_QUARTERS));
    } else if (digit(code, IMAGE) == LIGHTMAP && pixel.is_lit) {
        color.rgb = textureLod(image, uv, 0.0).rgb;
    } else if (digit(code, IMAGE) == SKY_BOX) {
        color = sky_box(image, direction);
    }
    if (has_flag(code, IS_TINTED)) {
        color *= look.stages[stage].tint;
    }
    uint rgb = digit(code, COLOR);
    uint alpha = digit(code, ALPHA);
    color.rgb *= rgb == FROM_VERTEX           ? vertex_color.rgb
               : rgb == FROM_ONE_MINUS_VERTEX ? 1.0 - vertex_color.rgb
                                              : vec3(1.0);
    color.a *= alpha == FROM_VERTEX ? vertex_color.a : alpha == FROM_ONE_MINUS_VERTEX ? 1.0 - vertex_color.a : 1.0;
    color.a *= alpha == FROM_HIGHLIGHT ? shares.x : alpha == FROM_DISTANCE ? shares.y : 1.0;
    return color;
}

// Only these blends leave the rest alone as their colour or alpha goes to 0.
vec4 faded(vec4 color, uint own, uint rest, float fog) {
    bool is_over = rest == FACTOR_ONE_MINUS_SOURCE_ALPHA && (own == FACTOR_ONE || own == FACTOR_SOURCE_ALPHA);
    bool by_color = (own == FACTOR_ONE && (rest == FACTOR_ONE || is_over))
                 || (own == FACTOR_ZERO && rest == FACTOR_ONE_MINUS_OTHER_COLOR);
    return color * vec4(vec3(by_color ? 1.0 - fog : 1.0), is_over ? 1.0 - fog : 1.0);
}

vec3 factor(uint kind, float alpha, vec3 other) {
    return kind == FACTOR_ZERO                   ? vec3(0.0)
         : kind == FACTOR_ONE                    ? vec3(1.0)
         : kind == FACTOR_SOURCE_ALPHA           ? vec3(alpha)
         : kind == FACTOR_ONE_MINUS_SOURCE_ALPHA ? vec3(1.0 - alpha)
         : kind == FACTOR_OTHER_COLOR            ? other
                                                 : 1.0 - other;
}

void add_stage(inout Layers layers, uint code, int stage, sampler2D image, vec2 uv, const Pixel pixel) {
    if (code == 0) {
        return;
    }
    uint own = digit(code, OWN_FACTOR);
    uint rest = digit(code, REST_FACTOR);
    uint test = digit(code, TEST);
    vec4 color = stage_color(code, stage, image, uv, pixel);
    color = FOG == FOG_FADES ? faded(color, own, rest, pixel.fog) : color;
    bool passes = test == TEST_ABOVE_ZERO ? color.a > 0.5 / 255.0
                : test == TEST_BELOW_HALF ? color.a < 0.5
                                          : test != TEST_AT_LEAST_HALF || color.a >= 0.5;
    if (!passes || (has_flag(code, NEEDS_DEPTH) && !layers.has_depth)) {
        return;
    }
    vec3 gain = factor(rest, color.a, color.rgb);
    gain += own == FACTOR_OTHER_COLOR ? color.rgb : own == FACTOR_ONE_MINUS_OTHER_COLOR ? -color.rgb : vec3(0.0);
    layers.own = color.rgb * factor(own, color.a, vec3(0.0)) + gain * layers.own;
    // The game's image holds no more than white.
    layers.own = rest == FACTOR_ZERO ? layers.own : min(layers.own, 1.0);
    layers.kept *= gain;
    layers.has_depth = layers.has_depth || has_flag(code, WRITES_DEPTH);
}

Layers combine(bool is_lit) {
    Pixel pixel = Pixel(0.0, IS_SKY ? cloud_uv(normalize(direction)) : vec2(0.0), is_lit);
    if (FOG != NO_FOG && is_lit) {
        pixel.fog = sqrt(saturate(fog_path.x * fog_path.y));
    }
    Layers layers = Layers(vec3(0.0), vec3(1.0), IS_SKY);
    // Some devices cannot index images with a variable.
    add_stage(layers, STAGE_0, 0, images[0], uv_pairs[0].xy, pixel);
    add_stage(layers, STAGE_1, 1, images[1], uv_pairs[0].zw, pixel);
    add_stage(layers, STAGE_2, 2, images[2], uv_pairs[1].xy, pixel);
    add_stage(layers, STAGE_3, 3, images[3], uv_pairs[1].zw, pixel);
    add_stage(layers, STAGE_4, 4, images[4], uv_pairs[2].xy, pixel);
    add_stage(layers, STAGE_5, 5, images[5], uv_pairs[2].zw, pixel);
    add_stage(layers, STAGE_6, 6, images[6], uv_pairs[3].xy, pixel);
    add_stage(layers, STAGE_7, 7, images[7], uv_pairs[3].zw, pixel);
    if (FOG == FOG_COVERS) {
        layers.own = mix(layers.own, look.fog_color, pixel.fog);
        layers.kept *= 1.0 - pixel.fog;
    }
    return layers;
}

// `linear_from_srgb` from 0 to 1, to a tenth of an 8-bit step, without the cost of `pow`.
vec3 decoded(vec3 color) {
    vec3 curve = (((-0.11304 * color + 0.52043) * color + 0.563849) * color + 0.027675) * color + 0.001086;
    return mix(color / 12.92, curve, greaterThan(color, vec3(0.04045)));
}

#endif
