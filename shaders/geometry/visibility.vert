// Draws triangles without indices, so that each corner knows its triangle. `gl_PrimitiveID` needs geometry shaders.
#version 460

#include "lib/triangle.glsl"

layout(location = 0) in uint slot;

layout(location = 0) flat out uvec2 slot_and_triangle;
layout(location = 1) out vec2 barycentrics;

void main() {
    uint corner = gl_VertexIndex;
    slot_and_triangle = uvec2(slot, corner / 3);
    barycentrics = vec2(corner % 3 == 1, corner % 3 == 2);
    gl_Position = view.clip_from_world * vec4(position_of(slot, vertex_at(slot, corner)), 1.0);
}
