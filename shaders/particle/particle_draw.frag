// A particle's shape and light. It fades where it nears a surface (Lorach, "Soft Particles", 2007).
#version 460
#pragma vertex_shader(particle/particle.vert)

#include "lib/beams.glsl"
#include "lib/layers.glsl"
#include "lib/shade.glsl"
#include "particle/form.glsl"
#include "particle/look.glsl"

layout(constant_id = 3) const bool IS_SOFT = false;
layout(constant_id = 4) const bool IS_LIT = false;

layout(set = 0, binding = 5) uniform sampler2D depths;
layout(set = 0, binding = 6) uniform sampler3D puff;

layout(location = 0) flat in vec4 color;
layout(location = 1) in vec4 corner_life_figure;
layout(location = 2) in vec3 position;

layout(location = 0) out vec4 radiance;

float blob(vec2 offset) {
    return square(saturate(1.0 - dot(offset, offset)));
}

float ring(vec2 corner, float progress) {
    return blob(vec2((length(corner) - 0.85 * sqrt(progress)) / 0.15, 0.0)) * (1.0 - progress);
}

// Droplets that are thrown out on parabolas.
float spray(vec2 corner, float progress) {
    float sum = 0.0;
    for (float reach = -0.8; reach < 0.9; reach += 0.4) {
        vec2 droplet = vec2(reach * progress, (6.8 - 4.0 * abs(reach + 0.1)) * progress * (1.0 - progress) - 0.9);
        sum += blob((corner - droplet) * vec2(7.0, 3.5));
    }
    return saturate(2.0 * sum) * (1.0 - progress * progress);
}

float coverage(vec2 corner, float life, float figure) {
    if (IS_RAIN && round(figure) != OWN_FIGURE) {
        return round(figure) == RING ? ring(corner, life) : spray(corner, life);
    }
    switch (FORM) {
    case POINTS:
        return 1.0;
    case SPRITES:
        return blob(2.0 * gl_PointCoord - 1.0);
    case SLICES: {
        float slices = float(textureSize(puff, 0).z);
        return textureLod(puff, vec3(0.5 * corner + 0.5, (life * (slices - 1.0) + 0.5) / slices), 0.0).r;
    }
    default:
        return blob(corner);
    }
}

float clearance() {
    vec2 uv = gl_FragCoord.xy / vec2(textureSize(depths, 0));
    vec3 behind = position_at(uv, max(textureLod(depths, uv, 0.0).r, 1e-12));
    return dot(behind - position, view.forward);
}

void main() {
    float alpha = color.a * coverage(corner_life_figure.xy, corner_life_figure.z, corner_life_figure.w);
    if (IS_SOFT) {
        alpha *= saturate(clearance() / look.soft);
    }
    if (FORM != POINTS && alpha <= 0.0) {
        discard;
    }
    vec3 light = IS_LIT ? shade(particle_surface(position, color.rgb)) : color.rgb;
    if (IS_SORTED) {
        vec4 air = air_before(position);
        light = light * air.a + air.rgb;
        alpha = min(alpha, 1.0);
    }
    Layer before = layers_before(ivec2(gl_FragCoord.xy), gl_FragCoord.z);
    float hidden = IS_SORTED ? alpha : 0.0;
    radiance = vec4(storable(light * alpha) * before.through + before.light * hidden, hidden);
}
