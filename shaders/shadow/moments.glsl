// One direction of the box blur that turns a depth map into a variance map. The first also squares the depths.
#ifndef MOMENTS_GLSL
#define MOMENTS_GLSL

#include "lib/shadow_depth.glsl"

layout(constant_id = 0) const uint KERNEL = 3;
layout(constant_id = 1) const bool IS_FIRST = true;

layout(push_constant) uniform Layer {
    uint layer;
    uint is_perspective;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 blurred;

vec2 read_source(vec2 point);

void blur(float texel) {
    vec2 stride = IS_FIRST ? vec2(texel, 0.0) : vec2(0.0, texel);
    vec2 sum = vec2(0.0);
    for (uint tap = 0; tap < KERNEL; tap++) {
        vec2 stored = read_source(uv + stride * (float(tap) - float(KERNEL / 2)));
        float depth = is_perspective != 0 ? linear_from_perspective(stored.r) : stored.r;
        sum += IS_FIRST ? vec2(depth, depth * depth) : stored;
    }
    blurred = sum / float(KERNEL);
}

#endif
