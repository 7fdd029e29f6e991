// The G-buffer of a relief. It is a shader of its own, since one that writes depth loses the early depth test.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "geometry/gbuffer_outputs.glsl"

layout(location = 3) out vec4 radiance;
layout(depth_less) out float gl_FragDepth;

void main() {
    Surface s = fragment_surface(fragment_hit());
    store(s);
    radiance = vec4(storable(s.emissive), 0.0);
    gl_FragDepth = min(depth_of(s.position), gl_FragCoord.z);
}
