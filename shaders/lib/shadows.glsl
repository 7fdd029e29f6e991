// How much of a light reaches a point. shade() knows shadows only through visibility().
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "lib/lights.glsl"

// In the order of `settings::ShadowTechnique`.
const uint SHADOWS_OFF = 0;
const uint SHADOWS_HARD = 1;
const uint SHADOWS_PCF = 2;
layout(constant_id = 110) const uint SHADOW_TECHNIQUE = SHADOWS_OFF;

const uint MAX_CASTING_LIGHTS = 4;
const uint MAX_CASCADES = 4;

// In texels: how far the four outer taps lie from the middle one.
const float PCF_RADIUS = 1.25;

struct Cascade {
    mat4 map_from_world; // Gives u, v and depth.
    float texel;         // In metres.
};

layout(set = 1, binding = 10) uniform ShadowViews {
    Cascade cascades[MAX_CASTING_LIGHTS * MAX_CASCADES]; // By layer.
    uvec4 cascade_counts;                                // By light; 0 casts nothing.
    uvec4 first_layers;
    float texel_uv;
} shadow_views;

layout(set = 1, binding = 11) uniform sampler2DArrayShadow shadow_maps;

// The finest cascade that holds the point with room for the filter, or -1; and the point in that map.
int find_cascade(uint light, vec3 position, vec3 normal, out vec3 point) {
    float reach = (SHADOW_TECHNIQUE == SHADOWS_PCF ? PCF_RADIUS : 0.0) + 0.75;
    // Lifts the point until no tap falls below its own surface. The maps' slope bias covers one more texel.
    vec3 lift = normal * reach * sqrt(saturate(1.0 - square(dot(normal, lights[light].direction))));
    int found = -1;
    point = vec3(0.0);
    for (int index = int(shadow_views.cascade_counts[light]) - 1; index >= 0; index--) {
        Cascade cascade = shadow_views.cascades[shadow_views.first_layers[light] + index];
        vec3 mapped = (cascade.map_from_world * vec4(position + (lift + 0.1 * normal) * cascade.texel, 1.0)).xyz;
        if (all(lessThan(abs(mapped.xy - 0.5), vec2(0.5 - reach * shadow_views.texel_uv)))) {
            found = index;
            point = mapped;
        }
    }
    return found;
}

float visibility(uint light, vec3 position, vec3 normal) {
    if (SHADOW_TECHNIQUE == SHADOWS_OFF || light >= MAX_CASTING_LIGHTS) {
        return 1.0;
    }
    vec3 point;
    int cascade = find_cascade(light, position, normal, point);
    if (cascade < 0) {
        return 1.0;
    }
    // Maps span only the casters' depths, and a receiver beyond them compares as the far plane.
    vec4 lookup = vec4(point.xy, shadow_views.first_layers[light] + cascade, saturate(point.z));
    float lit = texture(shadow_maps, lookup);
    if (SHADOW_TECHNIQUE == SHADOWS_HARD) {
        return lit;
    }
    // A turned cross, so that the five bilinear taps fall in five rows and five columns.
    vec2 arm = PCF_RADIUS * shadow_views.texel_uv * vec2(0.8944, 0.4472);
    for (int tap = 0; tap < 4; tap++) {
        lit += texture(shadow_maps, lookup + vec4(arm, 0.0, 0.0));
        arm = vec2(-arm.y, arm.x);
    }
    return lit / 5.0;
}

#endif
