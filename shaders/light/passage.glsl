// What shows through a transmissive surface: a place in the image of what is behind it.
#ifndef PASSAGE_GLSL
#define PASSAGE_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/samplers.glsl"
#include "lib/view.glsl"

struct Passage {
    vec2 uv;
    float blur; // From 0 to 1, which is the whole image.
    vec3 share;
    vec2 spread; // From the place of green light to that of blue. Red lies as far the other way.
};

vec2 uv_of(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return 0.5 * clamp(clip.xy / max(clip.w, 1e-6), -10.0, 10.0) + 0.5;
}

// As it is stored.
vec3 seen_in(texture2D image, vec2 uv, float blur) {
    return textureLod(sampler2D(image, trilinear), uv, blur * log2(float(textureSize(image, 0).y))).rgb;
}

vec3 seen_through(texture2D image, const Passage passage, bool is_dispersed) {
    vec3 light = seen_in(image, passage.uv, passage.blur);
    if (is_dispersed) {
        light.r = seen_in(image, passage.uv - passage.spread, passage.blur).r;
        light.b = seen_in(image, passage.uv + passage.spread, passage.blur).b;
    }
    return light;
}

#endif
