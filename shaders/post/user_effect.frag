// Runs a user's effect() on exposed linear light, and stores the result at the scale that the light came in.
#version 460

#define HAS_OWN_USER_VALUES

#include "lib/octahedral.glsl"
#include "lib/view.glsl"
#include "post/adaptation.glsl"

// In metres. It is finite, so that a product with 0 is a number.
const float BACKGROUND_DEPTH = 1e9;

layout(constant_id = 0) const bool IS_METERED = false;
layout(constant_id = 79) const uint EFFECT_SNIPPET = 0; // See `glsl::Variants`.

layout(set = 0, binding = 1) uniform sampler2D light;
layout(set = 0, binding = 2) uniform sampler2D depths;
layout(set = 0, binding = 3) uniform sampler2D normals;
layout(set = 0, binding = 4) uniform sampler2D motion;
layout(set = 0, binding = 5) readonly buffer Eye {
    Adaptation eye;
};
layout(set = 0, binding = 6) uniform EffectValues {
    vec4 values[USER_VECTORS];
    vec2 picture_size;
} own;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

float exposure() {
    return IS_METERED ? eye.exposure : 1.0;
}

float ashlight_user_value(uint slot) {
    return own.values[slot / 4][slot % 4];
}

vec3 ashlight_color(vec2 at) {
    // A filter's weights are coarse, so the pixel itself is fetched.
    vec4 texel = at == uv ? texelFetch(light, ivec2(gl_FragCoord.xy), 0) : textureLod(light, at, 0.0);
    return exposure() * min(without_nan(texel.rgb), BRIGHTEST);
}

float ashlight_depth(vec2 at) {
    float depth = textureLod(depths, at, 0.0).r;
    return depth > 0.0 ? dot(position_at(at, depth), view.forward) : BACKGROUND_DEPTH;
}

vec3 ashlight_normal(vec2 at) {
    return textureLod(depths, at, 0.0).r > 0.0 ? decode_normal(textureLod(normals, at, 0.0).rg) : vec3(0.0);
}

vec2 ashlight_motion(vec2 at) {
    return textureLod(motion, at, 0.0).xy;
}

void main() {
#ifdef EACH_EFFECT_SNIPPET
    vec3 color = run_effect_snippet_0(uv, view.time, own.picture_size);
#else
    vec3 color = ashlight_color(uv);
#endif
    // By the bits, since a driver may assume that there is no NaN.
    result = vec4(clamp(without_nan(color) / exposure(), 0.0, BRIGHTEST), 1.0);
}
