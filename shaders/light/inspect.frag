// The `view` setting: one ingredient of each pixel in the G-buffer.
#version 460

#include "generated/enums.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/shade.glsl"

layout(constant_id = 0) const uint MODE = VIEW_MODE_ALBEDO;

const float HOTTEST_LIGHT_COUNT = 32.0;
const vec3 CASCADE_COLORS[] = {{0.3, 0.3, 0.3}, {0.9, 0.2, 0.2}, {0.2, 0.8, 0.2}, {0.2, 0.3, 0.9}, {0.9, 0.8, 0.2}};

layout(push_constant) uniform Scale {
    float half_grey_depth;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// Of the first light, which casts shadows if any does.
vec3 lit_fraction(const Surface s) {
    if (shadowed_end() == 0) {
        return vec3(1.0);
    }
    vec3 l;
    arriving(0, s.position, l);
    return dot(s.geometric_normal, l) > 0.0 ? visibility(0, true, s, l, vec3(1.0)) : vec3(0.0);
}

int cascade_of(const Surface s) {
    return has_maps() ? map_at(0, 0, is_directional(0), s.position).cascade : -1;
}

vec3 bounced_light(const Surface s) {
    Wetness dry;
    dry.is_wet = false;
    return storable(ambient_light(s, respond(s, to_viewer(s.position)), dry, false));
}

vec3 ingredient(const Surface s) {
    switch (MODE) {
    case VIEW_MODE_ALBEDO:
        return s.base_color;
    case VIEW_MODE_NORMAL:
        return 0.5 * s.normal + 0.5;
    case VIEW_MODE_ROUGHNESS:
        return vec3(s.roughness);
    case VIEW_MODE_DEPTH:
        return vec3(half_grey_depth / (half_grey_depth + abs(dot(s.position, view.forward))));
    case VIEW_MODE_SHADOW:
        return lit_fraction(s);
    case VIEW_MODE_AO:
        return vec3(s.occlusion * screen_occlusion());
    case VIEW_MODE_LIGHTS:
        return heat(float(unclustered_end() + cluster_at(gl_FragCoord.xy, s.position).y) / HOTTEST_LIGHT_COUNT);
    case VIEW_MODE_CASCADES:
        return CASCADE_COLORS[cascade_of(s) + 1] * (0.35 + 0.65 * lit_fraction(s));
    default:
        return (0.03 + 0.3 * lit_fraction(s)) * (0.7 + 0.3 * s.geometric_normal.y);
    }
}

void main() {
    if (MODE == VIEW_MODE_INDIRECT) {
        bool has_lobe;
        Surface s = reflecting_surface(ivec2(gl_FragCoord.xy), uv, has_lobe);
        s.dielectric_f0 *= float(has_lobe);
        s.dielectric_f90 *= float(has_lobe);
        color = vec4(bounced_light(s), 1.0);
        return;
    }
    uint model;
    color = vec4(ingredient(stored_surface(ivec2(gl_FragCoord.xy), uv, model)), 1.0);
}
