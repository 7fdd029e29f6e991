// The environment behind the scene, the sun's disc, and the clouds in front of both.
#version 460

#include "lib/directions.glsl"
#include "lib/view.glsl"

// In radians; twice the real one, to be more than a few pixels.
const float SUN_RADIUS = 0.0093;

layout(constant_id = 0) const bool HAS_CLOUDS = false;

layout(set = 0, binding = 1) uniform sampler2D panorama;
layout(set = 0, binding = 2) uniform sampler2D cloud_layer; // Alpha is the share of the sky that shows.

layout(push_constant) uniform Backdrop {
    vec3 to_sun;
    float intensity;
    vec3 sun_lux;
    float turn;
    float pixels_per_cloud_texel;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    vec3 direction = -to_viewer(position_at(uv, 1.0));
    vec3 color = textureLod(panorama, panorama_uv(direction, turn), 0.0).rgb * intensity;
    float disc = 1.0 - smoothstep(0.8 * SUN_RADIUS, SUN_RADIUS, distance(direction, to_sun));
    if (HAS_CLOUDS) {
        vec2 pixels = pixels_per_cloud_texel * vec2(textureSize(cloud_layer, 0));
        vec4 layer = textureLod(cloud_layer, gl_FragCoord.xy / pixels, 0.0);
        color = color * layer.a + layer.rgb * intensity;
        // The sky's share counts light that is scattered only slightly, which the disc loses.
        disc *= square(square(layer.a));
    }
    color += sun_lux * disc * step(0.0, direction.y) / (PI * square(SUN_RADIUS));
    radiance = vec4(storable(color), 0.0);
}
