// Lights the G-buffer, and adds that to the emission in the HDR target.
#version 460

#include "lib/gbuffer_read.glsl"
#include "lib/shade.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    uint model;
    Surface s = stored_surface(ivec2(gl_FragCoord.xy), uv, model);
    radiance = vec4(model == SHADING_NONE ? vec3(0.0) : storable(shade(s)), 0.0);
}
