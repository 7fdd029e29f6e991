// Blurs the environment by a GGX lobe. Each sample reads a mip as wide as the gap to the next, which leaves no
// speckles (Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling", 2008).
#version 460

#include "lib/brdf.glsl"
#include "lib/directions.glsl"

layout(local_size_x = 4, local_size_y = 4) in;

layout(set = 0, binding = 0) uniform samplerCube source;
layout(set = 0, binding = 1, rgba16f) uniform writeonly imageCube blurred;

layout(push_constant) uniform Lobe {
    float roughness;
    uint samples;
};

void main() {
    uvec3 texel = gl_GlobalInvocationID;
    float size = float(imageSize(blurred).x);
    float source_size = float(textureSize(source, 0).x);
    vec3 n = normalize(cube_point((vec2(texel.xy) + 0.5) / size, texel.z));
    // It turns smoothly from texel to texel, or the pattern of samples would leave a seam. No texel lies on a pole.
    vec3 east = normalize(vec3(n.z, 0.0, -n.x));
    mat3 basis = mat3(east, cross(n, east), n);
    float alpha = roughness * roughness;
    float texel_solid_angle = 4.0 * PI / (6.0 * source_size * source_size);
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < samples; i++) {
        vec3 h = sample_ggx(hammersley(i, samples), alpha);
        vec3 l = reflect(vec3(0.0, 0.0, -1.0), h);
        if (l.z > 0.0) {
            float solid_angle = 4.0 / (float(samples) * ggx_distribution(h.z, alpha));
            float level = max(0.5 * log2(solid_angle / texel_solid_angle) + 1.0, log2(source_size / size));
            sum += vec4(textureLod(source, basis * l, level).rgb, 1.0) * l.z;
        }
    }
    imageStore(blurred, ivec3(texel), sum / sum.a);
}
