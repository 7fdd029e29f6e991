// The depth that volumes are counted against. They come from full meshes, which a coarser level may lie inside, so its
// pixels move towards the eye until they are clear.
#version 460

#include "lib/gbuffer.glsl"

layout(set = 0, binding = 1) uniform sampler2D depths;
layout(set = 0, binding = 2) uniform sampler2D materials;

layout(push_constant) uniform Levels {
    float tolerance; // In metres, where the clip position's w is 1.
};

layout(location = 0) in vec2 uv;

// At an outline, moving further would shift the shadows more than it would clear.
const float LEAST_FACING = 0.25;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(depths, pixel, 0).r;
    vec4 material = texelFetch(materials, pixel, 0);
    if (depth > 0.0 && has_levels(material)) {
        vec3 position = position_at(uv, depth);
        vec3 v = to_viewer(position);
        float stray = tolerance * (view.clip_from_world * vec4(position, 1.0)).w;
        depth = saturate(depth_of(position + v * stray / max(dot(decode_normal(material.gb), v), LEAST_FACING)));
    }
    gl_FragDepth = depth;
}
