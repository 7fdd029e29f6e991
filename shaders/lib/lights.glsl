// Punctual lights, and the lists of those that reach each cluster of the view.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "lib/cluster_grid.glsl"
#include "lib/view.glsl"

layout(constant_id = 100) const bool HAS_CLUSTERS = false;
layout(constant_id = 101) const bool HAS_SPOTS = false;
layout(constant_id = 102) const bool HAS_SHADOWED_LOCALS = false; // Shadowed lights that are not directional.
layout(constant_id = 103) const bool HAS_COOKIES = false;

// Counts of lights, up to `MANY`. A loop over none or one then compiles away.
const uint MANY = 2;
layout(constant_id = 104) const uint SHADOWED = 0;
layout(constant_id = 105) const uint UNCLUSTERED = 0;

struct Light {
    vec3 position;
    float inverse_range_squared; // 0 without a range, and negative for a directional light.
    vec3 intensity;
    float spot_scale; // With the offset, takes the cosine of the cone to 0..1; they are 0 and 1 for other lights.
    vec3 direction;
    float spot_offset;
    vec3 cookie_right; // Divided by the tangent of the cone.
    int cookie;        // A layer of `cookies`, or -1.
};

// First the shadowed lights, which are directional, cast shadows or project a cookie; those that cast lead.
// Then the other lights that every pixel looks at, and then the clustered ones.
layout(set = 1, binding = 0) readonly buffer Lights {
    Light lights[];
};

layout(set = 1, binding = 1) uniform LightCounts {
    uint shadowed;
    uint unclustered;
} counts;

layout(set = 1, binding = 2) uniform ClusterLayout {
    ClusterGrid grid;
} clustering;

// For each cluster, the start and length of its list.
layout(set = 1, binding = 3) readonly buffer Clusters {
    uvec2 clusters[];
};

layout(set = 1, binding = 4) readonly buffer ClusterLists {
    uint cluster_lists[];
};

layout(set = 1, binding = 5) uniform sampler2DArray cookies;

uint shadowed_end() {
    return SHADOWED < MANY ? SHADOWED : counts.shadowed;
}

uint unclustered_end() {
    return shadowed_end() + (UNCLUSTERED < MANY ? UNCLUSTERED : counts.unclustered);
}

uvec2 cluster_at(vec3 position) {
    int slice = int(floor(slice_at(clustering.grid, dot(position, view.forward))));
    if (!HAS_CLUSTERS || slice < 0 || slice >= clustering.grid.size.z) {
        return uvec2(0);
    }
    uvec2 tile = uvec2(gl_FragCoord.xy * (1.0 / float(clustering.grid.tile_pixels)));
    return clusters[cluster_index(clustering.grid, uvec3(tile, slice))];
}

uint light_in(uvec2 cluster, uint entry) {
    return unclustered_end() + (cluster.x == EVERY_LIGHT ? entry : cluster_lists[cluster.x + entry]);
}

// How much of a point or spot light's intensity arrives, by KHR_lights_punctual, and from where.
float falloff(uint light, vec3 position, out vec3 to_light) {
    vec3 offset = lights[light].position - position;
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
        amount *= textureLod(cookies, vec3(0.5 * place + 0.5, lights[light].cookie), 0.0).rgb;
    }
    return amount;
}

#endif
