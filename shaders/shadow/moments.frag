// One direction of the box blur that turns a depth map into a variance map. The first also squares the depths.
// Empty texels stay out of the moments, and a third channel holds the share that is not empty. Otherwise a floor that
// casts no shadow would count as infinitely far, and lose half of every penumbra.
#version 460
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/shadow_depth.glsl"

layout(constant_id = 0) const uint KERNEL = 3;
layout(constant_id = 1) const bool IS_FIRST = true;

// The same page as the target.
layout(set = 0, binding = 0) uniform texture2D source;

layout(push_constant) uniform Tile {
    ivec2 stride; // Lavapipe gets a choice between integer vectors wrong if a specialization constant makes it.
    ivec2 first_texel;
    ivec2 last_texel;
    uint is_perspective;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 blurred;

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < KERNEL; tap++) {
        ivec2 texel = ivec2(gl_FragCoord.xy) + stride * (tap - int(KERNEL / 2));
        vec3 stored = texelFetch(source, clamp(texel, first_texel, last_texel), 0).rgb;
        float depth = is_perspective != 0 ? linear_from_perspective(stored.r) : stored.r;
        sum += IS_FIRST ? vec3(depth, depth * depth, depth > 0.0) : stored;
    }
    blurred = vec4(sum / float(KERNEL), 0.0);
}
