// Shades what the G-buffer cannot hold: layered, transmissive and blended materials.
#version 460
#pragma vertex_shader(geometry/mesh.vert)
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/gbuffer.glsl"
#include "lib/horizon.glsl"
#include "lib/medium.glsl"
#include "light/mirrors.glsl"
#include "light/water_surface.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;
layout(constant_id = 1) const bool ADDS_MEDIUM = false; // Opaque surfaces get theirs from a pass of its own.
layout(constant_id = 2) const bool TAKES_DECALS = false;

// A relief is the surface in the depth buffer if it is within this share of that depth.
const float DEPTH_TOLERANCE = 1e-4;

// The opaque scene, with mips.
layout(set = 0, binding = 2) uniform texture2D backdrop;

// The G-buffer, for opaque surfaces.
layout(set = 0, binding = 3) uniform texture2D depths;
layout(set = 0, binding = 4) uniform texture2D albedos;
layout(set = 0, binding = 5) uniform texture2D normals;
layout(set = 0, binding = 6) uniform texture2D materials;

layout(location = 0) out vec4 radiance;

// Follows the refracted ray through the material's thickness, and looks at the screen where it comes out.
vec3 seen_through(const Hit hit, const Surface s) {
    Material m = hit.material;
    float thickness = PARAMETER(m, thickness) * READ_MAP(hit, MAP_THICKNESS).g * hit.thickness_scale;
    vec3 inside = refract(-to_viewer(s.position), s.normal, 1.0 / max(PARAMETER(m, ior), 1.0));
    vec4 clip = view.clip_from_world * vec4(s.position + inside * thickness, 1.0);
    // Roughness scatters nothing when the index matches the air's.
    float blur = s.roughness * saturate(2.0 * PARAMETER(m, ior) - 2.0);
    float level = blur * log2(float(textureSize(backdrop, 0).y));
    vec3 behind = textureLod(sampler2D(backdrop, trilinear), 0.5 * clip.xy / clip.w + 0.5, level).rgb;
    return behind / view.radiance_scale * exp(-FACTOR(m, absorption) * thickness);
}

void agree_with_gbuffer(inout Surface s) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (DRAW_HAS(RELIEF) && depth_of(s.position) < texelFetch(depths, pixel, 0).r * (1.0 - DEPTH_TOLERANCE)) {
        discard;
    }
    if (TAKES_DECALS) {
        s.base_color = texelFetch(albedos, pixel, 0).rgb;
        s.normal = decode_normal(texelFetch(normals, pixel, 0).rg);
        s.roughness = texelFetch(materials, pixel, 0).r;
    }
}

void main() {
    Hit hit = fragment_hit();
    Material m = hit.material;
    Surface s = fragment_surface(hit);
    if (HAS(m, TRANSMISSION)) {
        s.transmitted = seen_through(hit, s);
    }
    // Colour times coverage, and coverage.
    vec4 color = HAS(m, GLASS) ? vec4(glass(m, s), 1.0) : HAS(m, FILM) ? film(m, s) : vec4(0.0, 0.0, 0.0, 1.0);
    cut_out(s);
    if (!ADDS_MEDIUM) {
        agree_with_gbuffer(s);
    }
    color.rgb += s.emissive;
    if (!HAS(m, UNLIT | GLASS | FILM)) {
        color.rgb += shade_with_water(s, HAS(m, TRANSMISSION) && hit.has_waves, max(PARAMETER(m, ior), 1.0), backdrop);
    }
    if (ADDS_MEDIUM) {
        vec4 air = medium(s.position, 1.0);
        // What shows through has crossed the air already.
        color.rgb = color.rgb * air.a + air.rgb * color.a * (1.0 - s.transmission);
    }
    radiance = vec4(storable(color.rgb), color.a) * (IS_BLENDED ? s.alpha : 1.0);
}
