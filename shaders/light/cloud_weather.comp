// A repeating map of where clouds are. Each channel has a mean of 0 and a standard deviation of about 1.
// Red is how readily cumulus forms, green how tall it grows, blue the banks of cirrus and alpha their fibres.
#version 460

#include "lib/periodic_noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, rgba16f) uniform writeonly image2D weather;

vec2 swirl(vec2 point, int cells, int octaves, uint seed) {
    return vec2(
        periodic_fractal_noise(point, ivec2(cells), octaves, 0.45, seed),
        periodic_fractal_noise(point, ivec2(cells), octaves, 0.45, seed + 10)
    );
}

void main() {
    vec2 point = (vec2(gl_GlobalInvocationID) + 0.5) / vec2(imageSize(weather));
    float groups = periodic_gradient_noise(point, ivec2(7), 10);
    float thermals = periodic_fractal_noise(point + 0.004 * swirl(point, 11, 1, 20), ivec2(17), 3, 0.4, 40);
    float growth = periodic_gradient_noise(point, ivec2(13), 50);
    vec2 combed = point + 0.022 * swirl(point, 3, 4, 60);
    float banks = periodic_fractal_noise(combed, ivec2(2, 4), 4, 0.55, 80);
    float fibres = periodic_fractal_noise(combed, ivec2(3, 14), 5, 0.72, 90);
    imageStore(weather, ivec2(gl_GlobalInvocationID), vec4(0.45 * groups + 0.89 * thermals, growth, banks, fibres));
}
