// Integrates the specular and sheen lobes over the hemisphere, by the root of n.v across and roughness down.
#version 460

#include "lib/brdf.glsl"

const uint SAMPLES = 512;

layout(push_constant) uniform Table {
    float last_texel;
    float azimuth; // The root of the cosine between the grain and the plane of incidence.
    float anisotropy;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 albedos;

void main() {
    vec2 place = floor(gl_FragCoord.xy) / last_texel;
    float n_dot_v = clamp(square(place.x), 1e-3, 1.0);
    float alpha = square(max(place.y, LEAST_ROUGHNESS));
    vec2 alphas = vec2(mix(alpha, 1.0, square(anisotropy)), alpha);
    vec2 heading = vec2(square(azimuth), sqrt(saturate(1.0 - square(square(azimuth)))));
    vec3 v = vec3(sqrt(1.0 - n_dot_v * n_dot_v) * heading, n_dot_v);
    vec3 sum = vec3(0.0);
    for (uint i = 0; i < SAMPLES; i++) {
        vec2 pair = hammersley(i, SAMPLES);
        vec3 h = sample_visible(pair, v, alphas);
        vec3 l = reflect(-v, h);
        if (l.z > 0.0) {
            float weight = 2.0 * stretched_ggx_visibility(l, v, alphas) * l.z * (v.z + length(v * vec3(alphas, 1.0)));
            float grazing = schlick_weight(dot(v, h));
            sum.xy += weight * vec2(1.0 - grazing, grazing);
        }
        // At a roughness of 1 the same routine is cosine-weighted.
        l = sample_ggx(pair, 1.0);
        sum.z += PI * sheen_lobe(normalize(l + v).z, l.z, n_dot_v, place.y);
    }
    albedos = vec4(min(sum / float(SAMPLES), 1.0), 1.0);
}
