// The rectangle around the selection.
#version 460

#include "lib/math.glsl"
#include "post/outline.glsl"

void main() {
    gl_Position = vec4(mix(low, high, 0.5 + 0.5 * quad_corner(gl_VertexIndex)), 0.0, 1.0);
}
