// The vectors of a blended mesh. A pixel can go with only one of its layers, and is reactive by the share of the other.
#version 460
#pragma vertex_shader(motion/blended_motion.vert)
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/fragment_surface.glsl"
#include "motion/vector.glsl"

// About how much a soap film hides.
const float FILM_COVERAGE = 0.25;

// In pixels a frame. Layers that slide as fast would leave a trail.
const float VISIBLE_SLIDE = 0.5;
// A pixel is wholly reactive if this share of it slides.
const float REACTIVE_SHARE = 0.15;

layout(set = 0, binding = 2) uniform texture2D depths;

layout(push_constant) uniform Turn {
    uint takes_over;
};

layout(location = 14) in vec3 travelled;

layout(location = 0) out vec4 motion;

void main() {
    float alpha = DRAW_HAS(FILM) ? FILM_COVERAGE : surface(fragment_hit()).alpha;
    if (takes_over != 0 && alpha < 0.5) {
        discard;
    }
    vec2 uv = gl_FragCoord.xy / vec2(textureSize(depths, 0));
    vec3 behind = motion_at(uv, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r, vec3(0.0));
    motion.xyz = motion_of(position_and_scale.xyz, travelled);
    float slide = saturate(distance(motion.xy, behind.xy) / VISIBLE_SLIDE);
    motion.w = slide * saturate(min(alpha, 1.0 - alpha) / REACTIVE_SHARE);
}
