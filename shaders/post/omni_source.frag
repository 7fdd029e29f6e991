// A light's disc, where no surface is in front of it. Surfaces stay black.
#version 460
#pragma vertex_shader(post/omni_source.vert)

#include "lib/math.glsl"

layout(set = 0, binding = 2) uniform sampler2D depths;

layout(location = 0) flat in vec3 color;
layout(location = 1) in vec2 corner;
layout(location = 2) in vec4 clip;

layout(location = 0) out vec4 glow;

void main() {
    bool is_hidden = clip.z < textureLod(depths, 0.5 * clip.xy / clip.w + 0.5, 0.0).r * clip.w;
    glow = vec4(is_hidden ? vec3(0.0) : color * saturate(1.0 - dot(corner, corner)), 0.0);
}
