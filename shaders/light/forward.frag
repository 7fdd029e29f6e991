// Shades an opaque surface with layers, or a transparent one over what has been drawn so far.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "light/forward.glsl"

#include "lib/gbuffer.glsl"

layout(constant_id = 1) const bool IS_OPAQUE = false; // It gets its fog from a pass of its own.
layout(constant_id = 2) const bool TAKES_DECALS = false;

// A relief is the surface in the depth buffer if it is within this share of that depth.
const float DEPTH_TOLERANCE = 1e-4;

// The G-buffer, for opaque surfaces.
layout(set = 0, binding = 3) uniform texture2D depths;
layout(set = 0, binding = 4) uniform texture2D albedos;
layout(set = 0, binding = 5) uniform texture2D normals;
layout(set = 0, binding = 6) uniform texture2D materials;

layout(location = 0) out vec4 radiance;

void agree_with_gbuffer(inout Surface s) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (DRAW_HAS(RELIEF) && depth_of(s.position) < texelFetch(depths, pixel, 0).r * (1.0 - DEPTH_TOLERANCE)) {
        discard;
    }
    if (TAKES_DECALS) {
        s.base_color = texelFetch(albedos, pixel, 0).rgb;
        s.normal = decode_normal(texelFetch(normals, pixel, 0).rg);
        bool holds_coat = round(255.0 * texelFetch(albedos, pixel, 0).a) == COAT_LOBE;
        bool holds_other = (holds_coat && s.clearcoat > 0.0) || s.anisotropy > 0.0;
        s.roughness = holds_other ? s.roughness : texelFetch(materials, pixel, 0).r;
    }
}

void main() {
    Hit hit = fragment_hit();
    Surface s = fragment_surface(hit);
    Passage passage = passage_through(hit, s);
    Mirrored mirror = mirrored(hit.material, s);
    if (IS_OPAQUE) {
        cut_out(s);
        agree_with_gbuffer(s);
    } else {
        keep_transparent_part(s, IS_BLENDED);
    }
    vec4 color = vec4(own_light(hit, s, mirror, passage), mirror.coverage);
    if (DRAW_HAS(TRANSMISSION)) {
        color.rgb += passage.share * seen_through(backdrop, passage, DRAW_HAS(DISPERSION)) / view.radiance_scale;
    }
    if (!IS_OPAQUE) {
        vec4 air = air_before(s.position);
        // What shows through has crossed the air already.
        color.rgb = color.rgb * air.a + air.rgb * color.a * (1.0 - s.transmission);
    }
    radiance = vec4(storable(color.rgb), color.a) * (IS_BLENDED ? s.alpha : 1.0);
}
