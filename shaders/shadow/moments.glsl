// One direction of the box blur that turns a depth map into a variance map. The first also squares the depths.
// Empty texels stay out of the moments, and a third channel holds the share that is not empty. Otherwise a floor that
// casts no shadow would count as infinitely far, and lose half of every penumbra.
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
layout(location = 0) out vec4 blurred;

vec3 read_source(vec2 point);

void blur(float texel) {
    vec2 stride = IS_FIRST ? vec2(texel, 0.0) : vec2(0.0, texel);
    vec3 sum = vec3(0.0);
    for (uint tap = 0; tap < KERNEL; tap++) {
        vec3 stored = read_source(uv + stride * (float(tap) - float(KERNEL / 2)));
        float depth = is_perspective != 0 ? linear_from_perspective(stored.r) : stored.r;
        sum += IS_FIRST ? vec3(depth, depth * depth, depth > 0.0) : stored;
    }
    blurred = vec4(sum / float(KERNEL), 0.0);
}

#endif
