// The panorama of the clear sky with the clouds in front, for image-based light.
#version 460

#include "light/cloud_march.glsl"

layout(push_constant) uniform Resolution {
    float texel_angle;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    vec4 layer = clouds_towards(panorama_direction(uv), texel_angle);
    radiance = vec4(layer.rgb + layer.a * textureLod(panorama, uv, 0.0).rgb, 1.0);
}
