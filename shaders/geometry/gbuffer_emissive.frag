// The G-buffer, with emission going straight to the HDR target.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "geometry/gbuffer_outputs.glsl"

layout(location = 3) out vec4 radiance;

void main() {
    Surface s = fragment_surface(fragment_hit());
    store(s);
    radiance = vec4(storable(s.emissive), 0.0);
}
