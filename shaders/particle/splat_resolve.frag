// Turns the sums of `splat.comp` into light.
#version 460

#include "lib/view.glsl"

layout(constant_id = 0) const uint CHANNELS = 3;

layout(set = 0, binding = 1) readonly buffer Sums {
    uint sums[];
};

layout(push_constant) uniform Scale {
    vec3 step; // The radiance that a sum of 1 stands for.
    uint width;
};

layout(location = 0) out vec4 radiance;

void main() {
    uint first = CHANNELS * (uint(gl_FragCoord.y) * width + uint(gl_FragCoord.x));
    vec3 sum = CHANNELS == 1 ? vec3(sums[first]) : vec3(sums[first], sums[first + 1], sums[first + 2]);
    radiance = vec4(storable(sum * step), 0.0);
}
