// A panorama of the clear sky: sunlight scattered by air and haze and absorbed by ozone, after
// Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique", 2020. Lengths are kilometres.
#version 460

#include "lib/directions.glsl"
#include "light/atmosphere.glsl"

const float VIEWER_HEIGHT = 0.2;
const float HAZE_ANISOTROPY = 0.65;

// Later bounces are not traced. They count as this phase value, lit like the air high up, and bluer.
const float MULTIPLE_SCATTERING = 0.085;
const float MULTIPLE_SCATTERING_HEIGHT = 16.0;
const vec3 MULTIPLE_SCATTERING_TINT = vec3(0.85, 1.05, 1.4);

// Lifts the sky to a level that fills shadows well.
const float GAIN = 1.7;

const int VIEW_STEPS = 16;

// The sine of the angle below the horizon over which the ground emerges from the haze.
const float HORIZON_BLUR = 0.02;

layout(push_constant) uniform Daylight {
    vec3 to_sun;
    float sun_lux;
    vec3 ground_albedo;
    vec3 direct_light; // The scene's own sun, on level ground.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

vec3 sky_towards(vec3 direction) {
    float cosine = dot(direction, to_sun);
    float air_phase = 3.0 * (1.0 + cosine * cosine) / (16.0 * PI);
    float haze_phase = henyey_greenstein(cosine, HAZE_ANISOTROPY);
    vec3 viewer = vec3(0.0, PLANET_RADIUS + VIEWER_HEIGHT, 0.0);
    // After sunset that air lies far to the west, where the sun is still up.
    vec3 twilight_sun = normalize(vec3(to_sun.x, max(to_sun.y, 0.06), to_sun.z));
    vec3 high_air = vec3(0.0, PLANET_RADIUS + MULTIPLE_SCATTERING_HEIGHT, 0.0);
    vec3 bounced = MULTIPLE_SCATTERING * sunlight_at(high_air, twilight_sun);
    bounced *= MULTIPLE_SCATTERING_TINT * smoothstep(-0.3, 0.25, to_sun.y);
    float total = distance_to_space(viewer, direction);
    vec3 sum = vec3(0.0);
    vec3 through = vec3(1.0);
    for (int i = 0; i < VIEW_STEPS; i++) {
        vec2 stride = march(i, VIEW_STEPS, total);
        vec3 point = viewer + direction * stride.x;
        vec3 density = densities(point);
        vec3 air = AIR_SCATTERING * density.x;
        float haze = HAZE_SCATTERING * density.y;
        vec3 scattered = (air * air_phase + haze * haze_phase) * sunlight_at(point, to_sun) + (air + haze) * bounced;
        vec3 loss = max(extinction(density), 1e-9);
        vec3 kept = exp(-loss * stride.y);
        sum += through * scattered * (1.0 - kept) / loss;
        through *= kept;
    }
    return sum * sun_lux * GAIN;
}

void main() {
    vec3 direction = panorama_direction(uv);
    float ground = smoothstep(0.0, HORIZON_BLUR, -direction.y);
    vec3 above_horizon = vec3(direction.x, max(direction.y, 0.0), direction.z);
    vec3 color = ground < 1.0 ? sky_towards(normalize(above_horizon)) : vec3(0.0);
    if (ground > 0.0) {
        // The sky at 30 degrees stands for its mean.
        vec3 mean_sky = sky_towards(vec3(0.866, 0.5, 0.0));
        color = mix(color, ground_albedo * (direct_light / PI + mean_sky), ground);
    }
    radiance = vec4(min(color, BRIGHTEST), 1.0);
}
