// Puts the air in front of opaque surfaces and the background. Blending multiplies those by alpha.
#version 460

#include "lib/medium.glsl"

layout(constant_id = 0) const bool HAS_SHAFTS = false;

layout(set = 0, binding = 1) uniform sampler2D depths;
layout(set = 0, binding = 2) uniform sampler2D shafts;
layout(set = 0, binding = 3) uniform sampler2D beams;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 added;

void main() {
    // The background is not quite at infinity, which would leave no direction.
    vec3 position = position_at(uv, max(textureLod(depths, uv, 0.0).r, 1e-12));
    added = medium(position, HAS_SHAFTS ? textureLod(shafts, uv, 0.0).r : 1.0);
    added.rgb = min(storable(added.rgb) + (HAS_BEAMS ? textureLod(beams, uv, 0.0).rgb : vec3(0.0)), BRIGHTEST);
}
