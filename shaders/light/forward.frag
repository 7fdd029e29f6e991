// Shades what the G-buffer cannot hold: layered, transmissive and blended materials.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/medium.glsl"
#include "lib/shade.glsl"
#include "lib/surface.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;
layout(constant_id = 1) const bool ADDS_MEDIUM = false; // Opaque surfaces get theirs from a pass of its own.

// The opaque scene, with mips.
layout(set = 0, binding = 2) uniform sampler2D backdrop;

layout(location = 0) out vec4 radiance;

// Follows the refracted ray through the material's thickness, and looks at the screen where it comes out.
vec3 seen_through(Surface s) {
    float thickness = factors.thickness * READ_MAP(THICKNESS_MAP, uvs).g * position_and_scale.w;
    vec3 inside = refract(-to_viewer(s.position), s.normal, 1.0 / max(factors.ior, 1.0));
    vec4 clip = view.clip_from_world * vec4(s.position + inside * thickness, 1.0);
    // Roughness scatters nothing when the index matches the air's.
    float blur = s.roughness * saturate(2.0 * factors.ior - 2.0);
    float level = blur * log2(float(textureSize(backdrop, 0).y));
    vec3 behind = textureLod(backdrop, 0.5 * clip.xy / clip.w + 0.5, level).rgb / view.radiance_scale;
    return behind * exp(-factors.absorption * thickness);
}

void main() {
    Surface s = surface();
    if (HAS_TRANSMISSION) {
        s.transmitted = seen_through(s);
    }
    cut_out(s);
    float alpha = IS_BLENDED ? s.alpha : 1.0;
    vec3 color = IS_UNLIT ? s.emissive : s.emissive + shade(s);
    if (ADDS_MEDIUM) {
        vec4 air = medium(s.position, 1.0);
        // What shows through has crossed the air already.
        color = color * air.a + air.rgb * (1.0 - s.transmission);
    }
    radiance = vec4(storable(color), 1.0) * alpha;
}
