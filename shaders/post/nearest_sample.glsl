// Which sample of a jittered, and perhaps smaller, sub-frame a pixel takes.
#ifndef NEAREST_SAMPLE_GLSL
#define NEAREST_SAMPLE_GLSL

struct NearestSample {
    ivec2 texel;
    float weight; // 1 inside the pixel and 0 outside, with a softer border the fewer samples there are.
};

// `scale` is the sub-frame's size over the picture's.
NearestSample nearest_sample(vec2 pixel_center, vec2 jitter, vec2 scale, ivec2 size) {
    vec2 place = pixel_center * scale - jitter;
    ivec2 texel = clamp(ivec2(floor(place)), ivec2(0), size - 1);
    vec2 pixels_off = abs(vec2(texel) + 0.5 - place) / scale;
    vec2 inside = clamp(0.5 + (0.5 - pixels_off) / max(2.0 * (1.0 - scale), 1e-6), 0.0, 1.0);
    return NearestSample(texel, inside.x * inside.y);
}

#endif
