// The clouds in a view, at full or half resolution, wherever the background will read them.
#version 460

#include "lib/view.glsl"
#include "light/cloud_march.glsl"

layout(set = 0, binding = 1) uniform sampler2D depths;

layout(push_constant) uniform Resolution {
    vec2 pixel; // In UV.
    float pixels_per_texel;
};

layout(location = 0) out vec4 layer;

// In any of the 4 by 4 pixels around `corner`. At a pixel's middle, devices would differ in which ones they gather.
bool sky_shows(vec2 corner) {
    vec4 farthest = vec4(1.0);
    for (int i = 0; i < 4; i++) {
        farthest = min(farthest, textureGather(depths, (corner + 2.0 * vec2(i & 1, i >> 1) - 1.0) * pixel));
    }
    return any(equal(farthest, vec4(0.0)));
}

void main() {
    vec2 middle = gl_FragCoord.xy * pixels_per_texel;
    layer = vec4(0.0, 0.0, 0.0, 1.0);
    if (sky_shows(floor(middle + 0.25))) {
        layer = clouds_towards(-to_viewer(position_at(middle * pixel, 1.0)), view.pixel_angle * pixels_per_texel);
    }
}
