// Noise from -1 to 1 that repeats along all three axes: white, or three octaves of value noise.
#version 460

#include "lib/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool IS_SMOOTH = false;

layout(set = 0, binding = 0, r16f) uniform writeonly image3D volume;

float at_lattice(uvec3 point, uint period) {
    point %= period;
    uint state = point.x | point.y << 8 | point.z << 16 | period << 24;
    return 2.0 * random(state) - 1.0;
}

float value_noise(vec3 place, uint period) {
    vec3 point = place * float(period);
    vec3 t = smoothstep(0.0, 1.0, fract(point));
    float sum = 0.0;
    for (uint corner = 0; corner < 8; corner++) {
        uvec3 step = uvec3(corner, corner >> 1, corner >> 2) & 1;
        vec3 weights = mix(1.0 - t, t, vec3(step));
        sum += weights.x * weights.y * weights.z * at_lattice(uvec3(point) + step, period);
    }
    return sum;
}

void main() {
    uint side = imageSize(volume).x;
    vec3 place = vec3(gl_GlobalInvocationID) / float(side);
    float noise = at_lattice(gl_GlobalInvocationID, side);
    if (IS_SMOOTH) {
        noise = 0.55 * value_noise(place, 8) + 0.27 * value_noise(place, 16) + 0.18 * value_noise(place, 32);
    }
    imageStore(volume, ivec3(gl_GlobalInvocationID), vec4(noise));
}
