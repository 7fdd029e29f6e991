// The vectors that the camera's own motion gives, and the reactivity of particles, arcs and flares.
#version 460

#include "motion/vector.glsl"

layout(constant_id = 0) const bool HAS_CLOUDS = false;
layout(constant_id = 1) const bool HAS_GLOW = false;

// A pixel is wholly reactive if this share of its light has changed.
const float REACTIVE_CHANGE = 0.15;
// Changes among values far below this do not show.
const float DARK = 0.02;

layout(set = 0, binding = 2) uniform sampler2D depths;
layout(set = 0, binding = 3) uniform sampler2D cloud_layer;
layout(set = 0, binding = 4) uniform sampler2D before_glow;
layout(set = 0, binding = 5) uniform sampler2D after_glow;

layout(push_constant) uniform Drift {
    vec3 cloud_drift;
    float least_reactivity;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 motion;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool is_cloud = HAS_CLOUDS && textureLod(cloud_layer, uv, 0.0).a < 0.5;
    motion.xyz = motion_at(uv, texelFetch(depths, pixel, 0).r, is_cloud ? cloud_drift : vec3(0.0));
    motion.w = least_reactivity;
    if (HAS_GLOW) {
        vec3 before = texelFetch(before_glow, pixel, 0).rgb;
        vec3 after = min(texelFetch(after_glow, pixel, 0).rgb, BRIGHTEST);
        float change = max_of(abs(after - before)) / (max_of(max(before, after)) + DARK);
        motion.w = max(motion.w, saturate(change / REACTIVE_CHANGE));
    }
}
