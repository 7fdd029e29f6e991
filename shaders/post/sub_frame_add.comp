// Adds a whole view to the sums.
#version 460

#include "lib/sub_frames.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform sampler2D hdr;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(sums)))) {
        imageStore(sums, pixel, with_sub_frame(imageLoad(sums, pixel), texelFetch(hdr, pixel, 0).rgb));
    }
}
