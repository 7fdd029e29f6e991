// The overlay's triangles, which egui places in points from the window's top left.
#version 460

layout(push_constant) uniform Placing {
    vec4 clip; // Left, top, right, bottom.
    vec2 window_points;
};

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) out vec4 inside_clip;

void main() {
    uv = vertex_uv;
    color = vertex_color;
    inside_clip = vec4(position - clip.xy, clip.zw - position);
    gl_Position = vec4(2.0 * position / window_points - 1.0, 0.0, 1.0);
}
