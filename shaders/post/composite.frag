// From stored light to the image, in one pass. Tiles, television and haze choose where to look. Depth of field, dazzle
// and bloom mix their reduced images in. Then come exposure, the tone curve, the mean of a pixel's samples, the marks
// of television and tiles, sRGB and dither.
#version 460

#include "generated/enums.glsl"
#include "post/adaptation.glsl"
#include "post/bright_part.glsl"
#include "post/lens.glsl"
#include "post/screen.glsl"
#include "post/tone_curves.glsl"

layout(constant_id = 0) const uint CURVE = TONE_CURVE_NONE;
layout(constant_id = 1) const uint SUPERSAMPLE = 1;
layout(constant_id = 2) const bool IS_METERED = false;
layout(constant_id = 3) const bool IS_DITHERED = false;
layout(constant_id = 4) const bool STAYS_LINEAR = false; // Leaves out the tone curve and sRGB.
layout(constant_id = 5) const uint BLOOM_MODE = BLOOM_MODE_OFF;
layout(constant_id = 6) const bool HAS_DOF = false;
layout(constant_id = 7) const bool HAS_DAZZLE = false;
layout(constant_id = 8) const bool HAS_HAZE = false;
layout(constant_id = 9) const bool HAS_TV = false;
layout(constant_id = 10) const bool HAS_TILES = false;
layout(constant_id = 11) const bool HOLDS_DATA = false; // Not light, so it is not encoded.
layout(constant_id = 12) const bool HAS_MATTE = false;
layout(constant_id = 13) const bool IS_TRANSPARENT = false; // The colour is premultiplied.
layout(constant_id = 14) const bool SHOWS_ALPHA = false;

// 128 in sRGB.
const vec3 GROUT = vec3(0.21586);

layout(set = 0, binding = 0) uniform sampler2D hdr;

layout(set = 0, binding = 1) readonly buffer Eye {
    Adaptation eye;
};

layout(set = 0, binding = 2) uniform sampler2D bloom;
layout(set = 0, binding = 3) uniform sampler2D dazzled;
layout(set = 0, binding = 4) uniform sampler2D depths;
layout(set = 0, binding = 5) uniform sampler2D behind;
layout(set = 0, binding = 6) uniform sampler2D in_front;

layout(set = 0, binding = 7) readonly buffer Focus {
    Lens lens;
};

layout(set = 0, binding = 8) uniform sampler2D matte;

layout(push_constant) uniform Amounts {
    vec3 background;
    float bloom_strength;
    float bloom_threshold;
    float dazzle;
};

layout(location = 0) out vec4 image;

// Triangular noise of up to one step either way. It fades out at black and white, which stay exact.
vec3 dither(vec3 encoded) {
    uint state = uint(gl_FragCoord.x) + (uint(gl_FragCoord.y) << 16);
    float noise = random(state) - random(state);
    return encoded + noise * min(min(encoded, 1.0 - encoded), 1.0 / 255.0);
}

// `place` is in samples, as below.
vec4 reduced(sampler2D image, vec2 place, float reduction) {
    return textureLod(image, place / (reduction * vec2(textureSize(image, 0))), 0.0);
}

vec3 defocus(vec3 light, vec2 place) {
    vec4 back = reduced(behind, place, lens.reduction);
    vec4 front = reduced(in_front, place, lens.reduction);
    float blur = blurriness(abs(confusion(lens, reduced(depths, place, 1.0).r)));
    light = back.a > 0.01 ? mix(light, back.rgb / back.a, blur) : light;
    return light * (1.0 - front.a) + front.rgb;
}

vec3 exposed_light(vec2 place) {
    float exposure = IS_METERED ? eye.exposure : 1.0;
    vec3 light = HAS_HAZE || HAS_TV ? reduced(hdr, place, 1.0).rgb : texelFetch(hdr, ivec2(place), 0).rgb;
    // Blending can add up past the largest half float.
    light = min(without_nan(light), BRIGHTEST);
    if (HAS_DOF) {
        light = defocus(light, place);
    }
    if (HAS_DAZZLE) {
        light = mix(light, reduced(dazzled, place, 2.0).rgb, dazzle * eye.dazzle);
    }
    if (BLOOM_MODE == BLOOM_MODE_PHYSICAL) {
        // What spreads is taken from where it was.
        light += bloom_strength * (reduced(bloom, place, 2.0).rgb - bright_part(light, bloom_threshold / exposure));
    } else if (BLOOM_MODE == BLOOM_MODE_OMNI) {
        light *= 1.0 + textureLod(bloom, place / vec2(textureSize(hdr, 0)), 0.0).rgb;
    }
    return light * exposure;
}

vec3 shown(vec3 light) {
    return STAYS_LINEAR ? light : clamp(tone_map(CURVE, light), 0.0, 1.0);
}

// The background is not tone-mapped, and neither is its share of a pixel. Alpha cannot tint, so coloured glass brings
// the colour that it has over white. In a picture, alpha rises to what a highlight or a glow needs.
vec4 over_background(vec3 light, vec2 place) {
    vec3 clear = clamp(reduced(matte, place, 1.0).rgb, 0.0, 1.0);
    float cover = 1.0 + max_of(-clear);
    vec3 behind = IS_TRANSPARENT ? clear - (1.0 - cover) : clear * background;
    float alpha = STAYS_LINEAR ? cover : max(cover, saturate(max_of(light)));
    return vec4((STAYS_LINEAR ? light : shown(light / max(alpha, 1e-6)) * alpha) + behind, alpha);
}

void main() {
    vec2 place = gl_FragCoord.xy;
    bool is_grout = false;
    if (HAS_TILES) {
        uvec2 within = uvec2(place) % screen.tile_size;
        is_grout = within.x == 0 || within.y == 0;
        place = min(place - vec2(within) + float(screen.tile_size / 2), screen.size - 0.5);
    }
    vec2 uv = place / screen.size;
    vec2 source = HAS_TV ? detune(uv) : uv;
    if (HAS_TV || HAS_HAZE) {
        place = (HAS_HAZE ? shimmer(source, textureLod(depths, source, 0.0).r) : source) * screen.size;
    }
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < SUPERSAMPLE * SUPERSAMPLE; i++) {
        vec2 at = (place - 0.5) * float(SUPERSAMPLE) + vec2(i % SUPERSAMPLE, i / SUPERSAMPLE) + 0.5;
        vec3 light = exposed_light(at);
        // Each sample is tone-mapped by itself, or one bright sample would take over its pixel.
        sum += HAS_MATTE ? over_background(light, at) : vec4(shown(light), 1.0);
    }
    sum /= float(SUPERSAMPLE * SUPERSAMPLE);
    vec3 color = is_grout ? GROUT : HAS_TV ? disturb(sum.rgb, uv, source) : sum.rgb;
    float alpha = IS_TRANSPARENT && !is_grout ? sum.a : 1.0;
    if (STAYS_LINEAR || SHOWS_ALPHA) {
        image = SHOWS_ALPHA ? vec4(alpha) : vec4(color, alpha);
        return;
    }
    vec3 encoded = HOLDS_DATA ? color : srgb_from_linear(min(color, 1.0));
    bool is_flat = HAS_TILES || (HAS_MATTE && distance(color, background) < 1e-4);
    // FXAA reads luma from alpha.
    image = vec4(IS_DITHERED && !is_flat ? dither(encoded) : encoded, luminance(encoded));
}
