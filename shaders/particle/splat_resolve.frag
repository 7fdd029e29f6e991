// Turns the sums of `splat.comp` into light.
#version 460

#include "lib/view.glsl"

layout(set = 0, binding = 1) readonly buffer Sums {
    uint sums[];
};

layout(push_constant) uniform Scale {
    float steps_per_radiance;
    uint width;
};

layout(location = 0) out vec4 radiance;

void main() {
    uint first = 3 * (uint(gl_FragCoord.y) * width + uint(gl_FragCoord.x));
    radiance = vec4(storable(vec3(sums[first], sums[first + 1], sums[first + 2]) / steps_per_radiance), 0.0);
}
