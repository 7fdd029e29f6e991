// The table of lights, and what each brings to any point. A light has the same number in every view.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "lib/samplers.glsl"
#include "lib/view.glsl"

layout(constant_id = 101) const bool HAS_SPOTS = false;
layout(constant_id = 102) const bool HAS_SHADOWED_LOCALS = false; // Shadowed lights that are not directional.
layout(constant_id = 103) const bool HAS_COOKIES = false;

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
    vec3 cookie_right; // Divided by the tangent of the cone.
    int cookie;        // A layer of `cookies`, or -1.
    float size;        // Its radius, or the tangent of half a directional light's angle. Only shadow rays see it.
};

// First the shadowed lights, which are directional, cast shadows or project a cookie; those that cast lead.
// Then the other lights that every pixel looks at, and then the clustered ones.
layout(set = 1, binding = 0) readonly buffer Lights {
    Light lights[];
};

layout(set = 1, binding = 1) uniform LightCounts {
    uint shadowed;
    uint unclustered;
    uint all;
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

// How much of a point or spot light's intensity arrives, by KHR_lights_punctual, and from where.
float falloff(uint light, vec3 position, out vec3 to_light) {
    vec3 offset = light_position(light) - position;
    float distance_squared = max(dot(offset, offset), 1e-12);
    to_light = offset * inversesqrt(distance_squared);
    float amount = saturate(1.0 - square(distance_squared * lights[light].inverse_range_squared)) / distance_squared;
    if (HAS_SPOTS) {
        float cosine = -dot(lights[light].direction, to_light);
        amount *= square(saturate(cosine * lights[light].spot_scale + lights[light].spot_offset));
    }
    return amount;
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
        vec3 right = lights[light].cookie_right;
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

// The direction to a point on the disc that a light shows to `position`. `aim` lies in the unit disc, and `end` becomes
// the distance, unless the light is directional.
vec3 towards_light(uint light, vec3 position, vec2 aim, inout float end) {
    bool is_distant = lights[light].inverse_range_squared < 0.0;
    vec3 offset = is_distant ? -lights[light].direction : light_position(light) - position;
    offset += mat2x3(basis_around(safe_normalize(offset))) * aim * lights[light].size;
    end = is_distant ? end : length(offset);
    return safe_normalize(offset);
}

#endif
