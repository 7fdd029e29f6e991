// The cosine-weighted mean of the environment around each normal, summed over every texel of a small mip.
// Unlike spherical harmonics, this does not ring around a bright sun.
#version 460

#include "lib/directions.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform samplerCube source;
layout(set = 0, binding = 1, rgba16f) uniform writeonly imageCube means;

void main() {
    uvec3 texel = gl_GlobalInvocationID;
    vec3 normal = normalize(cube_point((vec2(texel.xy) + 0.5) / float(imageSize(means).x), texel.z));
    uint size = textureSize(source, 0).x;
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < 6 * size * size; i++) {
        vec3 point = cube_point((vec2(i % size, i / size % size) + 0.5) / float(size), i / (size * size));
        // The cosine, times a solid angle that falls with the cube of the distance.
        float weight = max(dot(normal, point), 0.0) / square(dot(point, point));
        sum += vec4(textureLod(source, point, 0.0).rgb, 1.0) * weight;
    }
    imageStore(means, ivec3(texel), sum / sum.a);
}
