// A billboard for each light.
#version 460

#include "lib/view.glsl"

struct LampDisc {
    vec3 position;
    vec3 color;
};

layout(set = 0, binding = 1) readonly buffer Sources {
    LampDisc sources[];
};

layout(push_constant) uniform Billboard {
    vec3 right; // As long as its radius.
    vec3 up;
};

layout(location = 0) flat out vec3 color;
layout(location = 1) out vec2 corner;
layout(location = 2) out vec4 clip;

void main() {
    LampDisc source = sources[gl_VertexIndex / 6];
    color = source.color;
    corner = quad_corner(gl_VertexIndex);
    vec3 position = source.position + right * corner.x + up * corner.y;
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    // It is tested half its radius nearer, so that a bulb around the light does not hide it.
    clip = view.clip_from_world * vec4(position + 0.5 * length(up) * to_viewer(position), 1.0);
}
