// The image as a camera in the water sees it: swaying, slightly blurred, and fading into the water's colour.
#version 460

#include "lib/water.glsl"

// In heights of the image, at a strength of 1.
const float SWAY = 0.002;
const float BLUR_RADIUS = 0.0012;
// The blur is half as wide at this many metres.
const float BLUR_DISTANCE = 3.0;

const int TAPS = 4;

layout(set = 0, binding = 1) uniform sampler2D image;
layout(set = 0, binding = 2) uniform sampler2D depths;

layout(push_constant) uniform Wobble {
    float distortion;
    float blur;
    float phase; // In radians.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    vec2 size = vec2(textureSize(image, 0));
    vec2 per_height = size.y / size;
    vec2 place = uv / per_height;
    vec2 sway = sin(place.yx * vec2(17.0, 13.0) + phase * vec2(3.0, -2.0))
              + 0.5 * sin(place.yx * 29.0 + place * vec2(11.0, -19.0) + phase * vec2(-4.0, 5.0));
    vec2 middle = uv + distortion * SWAY * sway * per_height;

    // The background is not quite at infinity, which would leave no direction.
    vec3 position = position_at(middle, max(textureLod(depths, middle, 0.0).r, 1e-12));
    float range = length(position);
    vec2 arm = vec2(0.92, 0.38) * blur * BLUR_RADIUS * range / (range + BLUR_DISTANCE);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) {
        sum += textureLod(image, middle + arm * per_height, 0.0).rgb;
        arm = vec2(-arm.y, arm.x);
    }
    vec3 blurred = sum / (float(TAPS) * view.radiance_scale);
    radiance = vec4(storable(seen_across(ambient.pools[0], blurred, position)), 0.0);
}
