// A repeating volume of round bulges upon bulges, with which clouds are carved. Its mean is about 0.
#version 460

#include "lib/periodic_noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const float MEAN_SQUARED_DISTANCE = 0.3;

layout(set = 0, binding = 0, rgba16f) uniform writeonly image3D billows;

void main() {
    vec3 point = (vec3(gl_GlobalInvocationID) + 0.5) / vec3(imageSize(billows));
    vec3 octaves = vec3(
        periodic_cell_noise(point, ivec3(4), 1),
        periodic_cell_noise(point, ivec3(9), 2),
        periodic_cell_noise(point, ivec3(17), 3)
    );
    float bulge = dot(MEAN_SQUARED_DISTANCE - octaves, vec3(1.0, 0.5, 0.26));
    imageStore(billows, ivec3(gl_GlobalInvocationID), vec4(bulge));
}
