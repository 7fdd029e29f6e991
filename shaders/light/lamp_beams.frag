// The light that the air in front of each pixel scatters from lamps.
#version 460

#include "lib/beams.glsl"

layout(set = 0, binding = 1) uniform sampler2D depths;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 added;

void main() {
    added = vec4(storable(beams(position_at(uv, max(textureLod(depths, uv, 0.0).r, 1e-12)))), 0.0);
}
