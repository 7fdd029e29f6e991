// For `ashlight check`: draws directions from a white surface's BSDF, and tabulates its value and density.
#version 460

#include "lib/bsdf_sampling.glsl"

layout(local_size_x = 64) in;

// Of a grid over the sphere, whose cells are equal: longitude across, and z from -1 down the rows.
const uint PROBE_SIDE = 512;

// Its normal is +Z.
layout(set = 0, binding = 0) uniform ProbedSurface {
    vec3 to_viewer;
    float metallic;
    vec3 clearcoat_normal;
    float clearcoat;
    float roughness; // Of every lobe.
    float specular;
    float sheen;
    float transmission;
    float anisotropy;
    float diffuse_transmission;
    uint is_solid;
    uint is_viewer_inside;
} probed;

struct BsdfProbe {
    vec3 drawn;
    float weight; // Its value over its density.
    float value;  // These two are at the middle of the thread's cell.
    float density;
};

layout(set = 0, binding = 1) writeonly buffer Probes {
    BsdfProbe probes[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    Surface s = plain_surface(vec3(0.0), vec3(0.0, 0.0, 1.0));
    s.metallic = probed.metallic;
    s.roughness = s.sheen_roughness = s.clearcoat_roughness = probed.roughness;
    s.dielectric_f0 *= probed.specular;
    s.dielectric_f90 *= probed.specular;
    s.sheen_color = vec3(probed.sheen);
    s.clearcoat = probed.clearcoat;
    s.clearcoat_normal = probed.clearcoat_normal;
    s.transmission = probed.transmission;
    s.anisotropy = probed.anisotropy;
    s.grain = vec3(0.8, 0.6, 0.0);
    s.diffuse_transmission = probed.diffuse_transmission;
    Bsdf bsdf = prepare_bsdf(s, Body(1.5, probed.is_solid != 0, probed.is_viewer_inside != 0, 0.0), probed.to_viewer);

    uint state = hash(index);
    vec3 drawn = sample_bsdf(s, bsdf, random(state), vec2(random(state), random(state)));
    float weight = bsdf_value(s, bsdf, drawn, false).x / max(bsdf_density(s, bsdf, drawn), 1e-30);
    vec2 cell = (vec2(index % PROBE_SIDE, index / PROBE_SIDE) + 0.5) / float(PROBE_SIDE);
    float z = 2.0 * cell.y - 1.0;
    vec3 l = vec3(sqrt(1.0 - z * z) * on_circle(cell.x), z);
    probes[index] = BsdfProbe(drawn, weight, bsdf_value(s, bsdf, l, false).x, bsdf_density(s, bsdf, l));
}
