// The environment behind the scene, and the sun's disc.
#version 460

#include "lib/directions.glsl"
#include "lib/view.glsl"

// In radians; twice the real one, to be more than a few pixels.
const float SUN_RADIUS = 0.0093;

layout(set = 0, binding = 1) uniform sampler2D panorama;

layout(push_constant) uniform Backdrop {
    vec3 to_sun;
    float intensity;
    vec3 sun_lux;
    float turn;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    vec3 direction = -to_viewer(position_at(uv, 1.0));
    vec3 color = textureLod(panorama, panorama_uv(direction, turn), 0.0).rgb * intensity;
    float disc = 1.0 - smoothstep(0.8 * SUN_RADIUS, SUN_RADIUS, distance(direction, to_sun));
    color += sun_lux * disc * step(0.0, direction.y) / (PI * square(SUN_RADIUS));
    radiance = vec4(storable(color), 0.0);
}
