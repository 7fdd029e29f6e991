// Indirect light is gathered at one pixel of each square block. A guide holds that pixel's surface, by which filters
// tell what belongs together.
#ifndef GUIDE_GLSL
#define GUIDE_GLSL

#include "lib/view.glsl"

struct Guide {
    vec3 position;
    vec3 normal;     // Zero for the background.
    float roughness; // Negative where no specular lobe is traced.
};

// The layers of the finished image. `lean` is how the diffuse light grows as a normal tilts, as a share of it.
const uint DIFFUSE_LAYER = 0;
const uint LEAN_LAYER = 1;
const uint GLOSSY_LAYER = 2;

// A rougher specular lobe is so wide that the diffuse one's light serves it too.
const float ROUGHEST_GLOSS = 0.65;
const float GLOSS_FADE = 0.1;

// Rays through rougher glass would be noisy, so it blurs the picture of what is behind it.
const float ROUGHEST_REFRACTION = 0.25;

uvec4 pack_guide(const Guide guide) {
    return uvec4(floatBitsToUint(guide.position), packSnorm4x8(vec4(guide.normal, guide.roughness)));
}

Guide unpack_guide(uvec4 words) {
    vec4 bytes = unpackSnorm4x8(words.w);
    return Guide(uintBitsToFloat(words.xyz), bytes.xyz, bytes.w);
}

ivec2 pixel_of_texel(ivec2 texel, int stride, ivec2 size) {
    return min(texel * stride + stride / 2, size - 1);
}

// In metres, in a picture of that many rows.
float pixel_size(vec3 position, float rows) {
    mat4 rows_of_clip = transpose(view.clip_from_world);
    return 2.0 * dot(rows_of_clip[3], vec4(position, 1.0)) / (rows * length(rows_of_clip[1].xyz));
}

// 1 where a point is just too far off a plane to be of the same surface, `span` metres away on the screen. A stored
// normal is off by up to a degree.
float off_plane(vec3 offset, vec3 facet, float span) {
    return abs(dot(offset, facet)) / (span + 0.03 * length(offset));
}

#endif
