// surface(): a mesh's material at one fragment, for the G-buffer, cut-out shadows and forward shading alike.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "lib/brdf.glsl"
#include "lib/facet.glsl"
#include "lib/material.glsl"
#include "lib/surface_properties.glsl"
#include "lib/view.glsl"

layout(location = 0) in vec4 position_and_scale;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) flat in vec3 instance_tint;

// As MikkTSpace expects: the interpolated frame is used as it is, and only the result is normalised.
vec3 mapped_normal(vec3 texel, float scale) {
    vec3 local = (2.0 * texel - 1.0) * vec3(scale, scale, 1.0);
    vec3 bitangent = cross(vertex_normal, vertex_tangent.xyz) * vertex_tangent.w;
    vec3 normal = safe_normalize(mat3(vertex_tangent.xyz, bitangent, vertex_normal) * local);
    return gl_FrontFacing ? normal : -normal;
}

void add_layers(inout Surface s) {
    float f0 = square((factors.ior - 1.0) / (factors.ior + 1.0));
    s.dielectric_f90 = factors.specular * READ_MAP(SPECULAR_MAP, uvs).a;
    s.dielectric_f0 = min(f0 * factors.specular_color * READ_MAP(SPECULAR_COLOR_MAP, uvs).rgb, 1.0) * s.dielectric_f90;
    if (HAS_CLEARCOAT) {
        s.clearcoat = factors.clearcoat * READ_MAP(CLEARCOAT_MAP, uvs).r;
        s.clearcoat_roughness = factors.clearcoat_roughness * READ_MAP(CLEARCOAT_ROUGHNESS_MAP, uvs).g;
        if (has_map(CLEARCOAT_NORMAL_MAP) && !IS_FLAT) {
            s.clearcoat_normal = mapped_normal(READ_MAP(CLEARCOAT_NORMAL_MAP, uvs).rgb, factors.clearcoat_normal_scale);
        }
        s.emissive *= through_clearcoat(s.clearcoat, dot(s.clearcoat_normal, to_viewer(s.position)));
    }
    if (HAS_SHEEN) {
        s.sheen_color = factors.sheen_color * READ_MAP(SHEEN_COLOR_MAP, uvs).rgb;
        s.sheen_roughness = factors.sheen_roughness * READ_MAP(SHEEN_ROUGHNESS_MAP, uvs).a;
    }
    if (HAS_TRANSMISSION) {
        s.transmission = factors.transmission * READ_MAP(TRANSMISSION_MAP, uvs).r;
    }
}

Surface surface() {
    vec3 position = position_and_scale.xyz;
    vec3 facet = facet_normal(position);
    vec3 normal = IS_FLAT ? facet : safe_normalize(gl_FrontFacing ? vertex_normal : -vertex_normal);
    Surface s = plain_surface(position, normal);
    s.facet = facet;
    vec4 color = factors.base_color * vertex_color * READ_MAP(BASE_COLOR_MAP, uvs);
    s.base_color = color.rgb * instance_tint;
    s.alpha = color.a;
    vec3 channels = READ_MAP(METALLIC_ROUGHNESS_MAP, uvs).rgb;
    s.roughness = factors.roughness * channels.g;
    s.metallic = factors.metallic * channels.b;
    float occlusion = OCCLUSION_IS_PACKED ? channels.r : READ_MAP(OCCLUSION_MAP, uvs).r;
    s.occlusion = mix(1.0, occlusion, factors.occlusion_strength);
    s.emissive = factors.emissive * READ_MAP(EMISSIVE_MAP, uvs).rgb * instance_tint;
    if (IS_UNLIT) {
        s.emissive += s.base_color;
    }
    if (has_map(NORMAL_MAP) && !IS_FLAT) {
        s.normal = mapped_normal(READ_MAP(NORMAL_MAP, uvs).rgb, factors.normal_scale);
    }
    add_layers(s);
    return s;
}

// Call it last: derivatives are undefined once a neighbour has been discarded.
void cut_out(Surface s) {
    if (IS_CUT_OUT && s.alpha < factors.alpha_cutoff) {
        discard;
    }
}

#endif
