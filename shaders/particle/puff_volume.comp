// A puff of flame or smoke through its life: it starts round and dense, and the noise then tears it into wisps.
#version 460

#include "lib/simplex.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0, r16f) uniform writeonly image3D puff;

void main() {
    vec3 place = vec3(gl_GlobalInvocationID) / vec3(imageSize(puff) - 1);
    vec2 corner = 2.0 * place.xy - 1.0;
    float life = place.z;
    vec3 p = vec3(corner * mix(1.0, 0.75, life), 0.9 * life) + 5.0;
    p.xy += 0.07 * simplex(p + 11.0).yx * vec2(1.0, -1.0);
    float noise = fractal_simplex(p, 4, 0.0).w;
    float body = 1.0 - dot(corner, corner);
    float density = smoothstep(0.0, 0.8, body - 0.2 - 0.35 * life + (0.45 + 0.6 * life) * noise);
    imageStore(puff, ivec3(gl_GlobalInvocationID), vec4(density * smoothstep(0.0, 0.35, body)));
}
