// Adds a whole view to the sums.
#version 460

#include "lib/sub_frames.glsl"
#include "post/highlights.glsl"
#include "post/nearest_sample.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool COMPRESSES = false;

// A pixel that no sample falls in shows the mean of the nearest ones.
const float LEAST_WEIGHT = 1e-3;

layout(set = 0, binding = 0) uniform sampler2D hdr;

layout(push_constant) uniform Samples {
    vec2 jitter;
    vec2 scale;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(sums)))) {
        NearestSample nearest = nearest_sample(vec2(pixel) + 0.5, jitter, scale, textureSize(hdr, 0));
        vec3 light = finite_or_black(texelFetch(hdr, nearest.texel, 0).rgb);
        vec4 added = with_sub_frame(vec4(0.0), COMPRESSES ? compress_highlights(light, FLOAT_SHOULDER) : light);
        imageStore(sums, pixel, imageLoad(sums, pixel) + added * max(nearest.weight, LEAST_WEIGHT));
    }
}
