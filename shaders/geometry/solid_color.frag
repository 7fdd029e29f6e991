// One colour, for the wireframe and overdraw views.
#version 460
#pragma vertex_shader(geometry/position.vert)

layout(push_constant) uniform Paint {
    vec4 color;
};

layout(location = 0) out vec4 painted;

void main() {
    painted = color;
}
