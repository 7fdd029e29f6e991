// The table of lights, and what each brings to any point. A light has the same number in every view.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "lib/samplers.glsl"
#include "lib/view.glsl"

layout(constant_id = 101) const bool HAS_SPOTS = false;
layout(constant_id = 102) const bool HAS_SHADOWED_LOCALS = false; // Shadowed lights that are not directional.
layout(constant_id = 103) const bool HAS_COOKIES = false;
layout(constant_id = 106) const bool HAS_AREAS = false;
layout(constant_id = 107) const bool HAS_FURTHER_CASTERS = false; // Than those that lead.

// A mask of the screen has a channel for each.
const uint MAX_LEADING_LIGHTS = 4;

// Shapes.
const uint PUNCTUAL = 0;
const uint RECTANGLE = 1;
const uint DISC = 2;
const uint SPHERE = 3;

// Counts of lights, up to `MANY`. A loop over none or one then compiles away.
const uint MANY = 2;
layout(constant_id = 104) const uint SHADOWED = 0;
layout(constant_id = 105) const uint UNCLUSTERED = 0;

struct Light {
    vec3 position; // In the world, unlike other positions.
    float inverse_range_squared; // 0 without a range, and negative for a directional light.
    vec3 intensity;
    float spot_scale; // With the offset, takes the cosine of the cone to 0..1; they are 0 and 1 for other lights.
    vec3 direction;
    float spot_offset;
    vec3 right;        // A spot light's is divided by the tangent of its cone. An area light's is half its width long.
    int cookie;        // A layer of `cookies`, or -1.
    float size;        // Its radius, or the tangent of half a directional light's angle.
    int caster;        // Its number among those that cast shadows, or -1.
    uint shape;
    float half_height;
};

// First the shadowed lights: a few that cast and lead, and the others that are directional or project a cookie. Then
// the other lights that every pixel looks at, and then the clustered ones. Any of them may cast.
layout(set = 1, binding = 0) readonly buffer Lights {
    Light lights[];
};

layout(set = 1, binding = 1) uniform LightCounts {
    uint shadowed;
    uint unclustered;
    uint all;
    uint leading;
    uint casting;
} counts;

layout(set = 1, binding = 2) uniform texture2DArray cookies;

uint shadowed_end() {
    return SHADOWED < MANY ? SHADOWED : counts.shadowed;
}

uint unclustered_end() {
    return shadowed_end() + (UNCLUSTERED < MANY ? UNCLUSTERED : counts.unclustered);
}

vec3 light_position(uint light) {
    return lights[light].position - view.origin;
}

bool is_area(uint light) {
    return HAS_AREAS && lights[light].shape != PUNCTUAL;
}

// By KHR_lights_punctual.
float within_range(uint light, float distance_squared) {
    return saturate(1.0 - square(distance_squared * lights[light].inverse_range_squared));
}

// How much of a lamp's intensity arrives, and from where. For an area light that is only an estimate.
float falloff(uint light, vec3 position, out vec3 to_light) {
    vec3 offset = light_position(light) - position;
    float distance_squared = max(dot(offset, offset), 1e-12);
    to_light = offset * inversesqrt(distance_squared);
    float cone = 1.0;
    if (HAS_SPOTS || HAS_AREAS) {
        cone = saturate(lights[light].spot_offset - dot(lights[light].direction, to_light) * lights[light].spot_scale);
    }
    float amount = within_range(light, distance_squared) * cone;
    return is_area(light) ? amount / (distance_squared + square(lights[light].size)) : amount * cone / distance_squared;
}

bool is_directional(uint light) {
    return !HAS_SHADOWED_LOCALS || lights[light].inverse_range_squared < 0.0;
}

// What a shadowed light brings to a point that nothing shadows, and from where.
vec3 arriving(uint light, vec3 position, out vec3 to_light) {
    to_light = -lights[light].direction;
    if (is_directional(light)) {
        return lights[light].intensity;
    }
    vec3 amount = lights[light].intensity * falloff(light, position, to_light);
    if (HAS_COOKIES && lights[light].cookie >= 0) {
        vec3 right = lights[light].right;
        vec3 down = cross(lights[light].direction, right);
        // The cone has put out the light behind it, where this would give a mirror image.
        float depth = min(dot(lights[light].direction, to_light), -1e-6);
        vec2 place = vec2(dot(right, to_light), dot(down, to_light)) / depth;
        vec3 uv_and_layer = vec3(0.5 * place + 0.5, lights[light].cookie);
        amount *= textureLod(sampler2DArray(cookies, bilinear), uv_and_layer, 0.0).rgb;
    }
    return amount;
}

// The same for any light.
vec3 arriving_from_any(uint light, vec3 position, out vec3 to_light) {
    return light < shadowed_end() ? arriving(light, position, to_light)
                                  : lights[light].intensity * falloff(light, position, to_light);
}

#endif
