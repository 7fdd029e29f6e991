// A level's surface, as linear light and as a factor on the light behind it.
#version 460
#pragma vertex_shader(level/level.vert)

#include "level/combine.glsl"

// What one draw of a surface writes.
const uint SOLID = 0;
const uint CUT_OUT = 1;
const uint OVER = 2;   // Its own light, with a factor on the light behind it in alpha.
const uint FILTER = 3; // That factor alone, for each colour.
const uint PLAIN = 4;
layout(constant_id = 0) const uint PART = SOLID;
layout(constant_id = 1) const bool IS_ENCODED = false; // The target holds the game's own values, and not light.

// Blending in linear light can match the game's only over some backgrounds. These are as typical as any.
const float DARK_GREY = 0.1;
const float MID_GREY = 0.5;

layout(push_constant) uniform Paint {
    float grey;
};

layout(location = 0) out vec4 radiance;

// The light that the game would show, with this grey behind.
vec3 over(const Layers layers, float grey) {
    return linear_from_srgb(max(layers.own + grey * layers.kept, 0.0));
}

// It may not brighten more than the stages' own factor does, or a stack of flames would grow without bound.
vec3 linear_factor(const Layers layers) {
    vec3 slope = (over(layers, MID_GREY) - over(layers, 0.0)) / linear_from_srgb(vec3(MID_GREY));
    return clamp(slope, vec3(0.0), linear_from_srgb(max(layers.kept, 1.0)));
}

void main() {
    if (PART == PLAIN) {
        radiance = vec4(grey);
        return;
    }
    Layers layers = combine(true);
    if (PART == CUT_OUT && !layers.has_depth) {
        discard;
    }
    if (IS_ENCODED) {
        radiance = PART == FILTER ? vec4(0.5 * layers.kept, 0.5) : vec4(layers.own, luminance(layers.kept));
        return;
    }
    if (PART == SOLID || PART == CUT_OUT) {
        radiance = vec4(storable(decoded(clamp(layers.own, 0.0, 1.0))), 1.0);
        return;
    }
    vec3 kept = linear_factor(layers);
    vec3 own = storable(max(over(layers, DARK_GREY) - kept * linear_from_srgb(vec3(DARK_GREY)), 0.0));
    if (IS_HAZY) {
        own *= shares.z;
        kept = mix(vec3(1.0), kept, shares.z);
    }
    radiance = PART == FILTER ? vec4(kept, 1.0) : vec4(own, luminance(kept));
}
