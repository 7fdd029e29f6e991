// Adds a wave's paths to their pixels, one by one and in order, so that sums round the same however waves are cut.
#version 460

#include "lib/sub_frames.glsl"
#include "path/wave.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform Gather {
    PathWave wave;
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    uvec2 pixel = name_of(wave, index).pixel;
    uint phase = index % wave.phase_count;
    if (index >= wave.path_count || phase >= PHASES || any(greaterThanEqual(pixel, wave.size))) {
        return;
    }
    vec4 sum = imageLoad(sums, ivec2(pixel));
    for (uint later = 0; phase + later < wave.phase_count; later += PHASES) {
        sum = with_sub_frame(sum, paths[index + later].radiance);
    }
    imageStore(sums, ivec2(pixel), sum);
}
