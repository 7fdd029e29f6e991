// A colour for each level of detail, from red for the full mesh through the rainbow, and a shade for each cluster.
#version 460
#pragma vertex_shader(geometry/detail.vert)

#include "lib/view.glsl"

const vec3 LEVEL_COLORS[] = {
    vec3(0.8, 0.05, 0.04), vec3(0.9, 0.3, 0.03), vec3(0.85, 0.7, 0.06), vec3(0.2, 0.6, 0.08),
    vec3(0.03, 0.55, 0.45), vec3(0.05, 0.28, 0.8), vec3(0.3, 0.12, 0.75), vec3(0.7, 0.15, 0.55),
};
const vec3 WITHOUT_LEVELS = vec3(0.25);
// The labels of `cull_emit.comp` have the level under the cluster.
const uint LEVELS = 16;

layout(push_constant) uniform Mesh {
    uint has_levels;
};

layout(location = 0) in vec3 position;
layout(location = 1) flat in uint label;

layout(location = 0) out vec4 painted;

void main() {
    uint level = label % LEVELS;
    vec3 color = mix(LEVEL_COLORS[level % LEVEL_COLORS.length()], vec3(1.0), level < LEVEL_COLORS.length() ? 0.0 : 0.4);
    color = has_levels != 0 ? color : WITHOUT_LEVELS;
    float shade = 1.0 - 0.5 * float(label / LEVELS * 0x9e3779b9u >> 24) / 255.0;
    float facing = abs(dot(safe_normalize(cross(dFdx(position), dFdy(position))), to_viewer(position)));
    painted = vec4(color * shade * mix(0.15, 1.0, facing), 1.0);
}
