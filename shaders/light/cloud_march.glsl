// clouds_towards(): cumulus and a sheet of cirrus, as seen from the ground. A ray strides through clear air and notes
// where it is absorbed; only a few points along it are lit. Light that scatters many times is a sum of ever wider and
// deeper lobes (Wrenninge et al., "Oz: The Great and Volumetric", 2013). Lengths are kilometres.
#ifndef CLOUD_MARCH_GLSL
#define CLOUD_MARCH_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "lib/directions.glsl"
#include "light/atmosphere.glsl"
#include "light/cloud_shape.glsl"

// The clear sky.
layout(set = 0, binding = 13) uniform sampler2D panorama;

const int MOST_STEPS = 128;
const float FARTHEST = 70.0;
const float EXTINCTION = 50.0;  // Per kilometre, inside a cloud.
const float EDGE_WIDTH = 0.025; // Over which that is reached.
const float OPAQUE = 0.985;

// The ranges of a ray's opacity that share a lit point. One that spans a gap wider than this gets two.
const float WIDEST_GAP = 0.2;
const vec3 BAND_STARTS = vec3(0.0, 0.25, 0.65);
const vec3 BAND_ENDS = vec3(0.25, 0.65, 1.0);

const float CIRRUS_HEIGHT = 8.0;
const vec3 HAZE_PER_KILOMETRE = vec3(0.034, 0.04, 0.052);

// For each band.
struct Absorbed {
    vec3 opacity;
    vec3 moment; // Times the distance.
};

struct Illumination {
    vec3 sun;
    vec3 sky;
    vec3 ground;
    vec3 lobes; // The phase function after one, a few and many bounces.
};

float distance_to_height(vec3 direction, float height) {
    return 2.0 * height / (direction.y + sqrt(square(direction.y) + 2.0 * height / PLANET_RADIUS));
}

// The layer curves down to the horizon.
vec3 point_along(vec3 direction, float t) {
    return direction * t + vec3(0.0, t * t / (2.0 * PLANET_RADIUS) - clouds.base, 0.0);
}

// Tufts fade out before they are smaller than a pixel.
float detail_at(float t, float pixel_angle) {
    return 1.0 - smoothstep(0.008, 0.05, t * pixel_angle);
}

// Density rises with the square of the depth, in edge widths, until it is 1. These are its integral and the inverse.
vec2 mass_above(vec2 depth) {
    vec2 ramp = clamp(depth, 0.0, 1.0);
    return ramp * ramp * ramp / 3.0 + max(depth - 1.0, 0.0);
}

vec3 depth_under(vec3 mass) {
    return pow(clamp(3.0 * mass, 1e-9, 1.0), vec3(1.0 / 3.0)) + max(mass - 1.0 / 3.0, 0.0);
}

void add_to_bands(inout Absorbed near, inout Absorbed far, vec3 opacity, vec3 distances) {
    vec3 gap = distances - near.moment / max(near.opacity, 1e-9);
    vec3 beyond = smoothstep(0.5 * WIDEST_GAP, WIDEST_GAP, gap) * smoothstep(0.0, 0.005, near.opacity) * opacity;
    near = Absorbed(near.opacity + opacity - beyond, near.moment + (opacity - beyond) * distances);
    far = Absorbed(far.opacity + beyond, far.moment + beyond * distances);
}

// Returns the opacity in all. Depth is taken to change evenly over a step, which is then integrated exactly, so that
// steps leave no rings and need no jitter.
float absorb(vec3 direction, float pixel_angle, out Absorbed near, out Absorbed far) {
    float t = distance_to_height(direction, clouds.base);
    float end = min(distance_to_height(direction, clouds.base + TALLEST), FARTHEST);
    float stride = 0.0;
    vec2 depths = vec2(-1.0); // At the start and the end of a step.
    float opacity = 0.0;
    near = far = Absorbed(vec3(0.0), vec3(0.0));
    for (int i = 0; i < MOST_STEPS && t < end && opacity < OPAQUE; i++) {
        vec3 point = point_along(direction, t);
        float softness;
        float outside = to_surface(point, detail_at(t, pixel_angle), softness);
        // The edge is blurred by a pixel, half of it outwards, so that clouds keep their size at any resolution.
        float blur = t * pixel_angle;
        depths = vec2(depths.y, (0.5 * blur - outside) / (EDGE_WIDTH * softness + blur));
        vec2 masses = mass_above(depths);
        if (masses.x + masses.y > 0.0) {
            float change = depths.y - depths.x;
            bool is_level = abs(change) < 1e-2;
            float density = is_level ? square(saturate(depths.y)) : (masses.y - masses.x) / change;
            float thickness = max(EXTINCTION * stride * density, 1e-6);
            float next = 1.0 - (1.0 - opacity) * exp(-thickness);
            vec3 from = clamp(vec3(opacity), BAND_STARTS, BAND_ENDS);
            vec3 to = clamp(vec3(next), BAND_STARTS, BAND_ENDS);
            vec3 share = clamp(log((1.0 - opacity) / (1.0 - 0.5 * (from + to))) / thickness, 0.0, 1.0);
            vec3 along = is_level ? share : (depth_under(masses.x + (masses.y - masses.x) * share) - depths.x) / change;
            add_to_bands(near, far, to - from, t - stride * (1.0 - clamp(along, 0.0, 1.0)));
            opacity = next;
        }
        stride = max(0.55 * outside, 0.014 + 1.5 * blur + 6e-6 * float(i * i));
        t += stride;
    }
    return opacity;
}

float depth_to_sun(vec3 point, float detail) {
    float depth = 0.0;
    float reach = 0.0;
    float stride = 0.04;
    for (int i = 0; i < 5; i++) {
        vec3 probe = point + clouds.to_sun * (reach + 0.5 * stride);
        float outside = to_heap(probe);
        outside = i < 4 ? to_lobes(probe, outside) : max(outside, -probe.y);
        if (i < 2) {
            outside = to_tufts(probe, outside, detail);
        }
        depth += stride * saturate(0.15 - outside / (EDGE_WIDTH + 0.4 * stride));
        reach += stride;
        stride *= 2.3;
    }
    return EXTINCTION * depth;
}

vec3 cumulus_radiance(vec3 point, float detail, const Illumination light) {
    float depth = depth_to_sun(point, detail);
    vec3 reaching = vec3(exp(-depth * vec2(0.8, 0.22)), 1.0 / (1.0 + 0.15 * depth));
    vec3 above = point + vec3(0.0, 0.16, 0.0);
    float open = smoothstep(-0.35, 0.12, to_lobes(above, to_heap(above)));
    vec3 ambient = light.sky * mix(0.4, 1.0, open) + light.ground * saturate(1.0 - 0.6 * point.y);
    return light.sun * dot(light.lobes, reaching) + ambient;
}

// A thing at distance `t` fades into the sky behind it.
vec3 through_haze(vec3 radiance, vec3 sky, float t) {
    return mix(sky, radiance, exp(-HAZE_PER_KILOMETRE * t) * (1.0 - smoothstep(0.6 * FARTHEST, FARTHEST, t)));
}

// The eye takes the midday sun for white.
vec3 sunlight_at_height(float height) {
    const vec3 WHITE_BALANCE = vec3(1.0, 1.07, 1.12);
    return clouds.sun_lux * WHITE_BALANCE * sunlight_at(vec3(0.0, PLANET_RADIUS + height, 0.0), clouds.to_sun);
}

vec4 cirrus_towards(vec3 direction, float pixel_angle, vec3 sky) {
    float t = distance_to_height(direction, CIRRUS_HEIGHT);
    vec2 place = in_repeats(direction * t).xz;
    float texels = t * pixel_angle * float(textureSize(weather, 0).x) / clouds.repeat;
    // An orthographic view has no pixel angle, and the logarithm of 0 is undefined.
    float level = log2(max(texels * inversesqrt(direction.y + 0.02), 1e-3));
    vec2 wide = textureLod(weather, place, level).ba;
    float fine = textureLod(weather, mat2(3.0, 1.0, -1.0, 3.0) * place, level + 1.7).a;
    float bank = smoothstep(-0.5, 2.5, wide.x + 0.3 * wide.y + 3.0 * clouds.cirrus - 1.2);
    float fibres = square(max(0.8 + 0.25 * wide.y + 0.12 * fine, 0.0));
    float opacity = 1.0 - exp(-clouds.cirrus * bank * fibres * smoothstep(0.02, 0.25, direction.y));
    float phase = 0.2 + 0.5 * henyey_greenstein(dot(direction, clouds.to_sun), 0.7);
    return vec4(sunlight_at_height(CIRRUS_HEIGHT) * phase + 0.7 * sky, 1.0) * opacity;
}

Illumination illuminate(vec3 direction) {
    Illumination light;
    float cosine = dot(direction, clouds.to_sun);
    light.sun = sunlight_at_height(clouds.base + 0.5);
    light.sky = 1.1 * textureLod(panorama, vec2(0.5, 0.25), 0.0).rgb;
    light.ground = 0.1 * clouds.ground_albedo * (light.sun * max(clouds.to_sun.y, 0.0) / PI + light.sky);
    light.lobes = vec3(0.5 * henyey_greenstein(cosine, 0.8),
                       0.07 + 0.7 * henyey_greenstein(cosine, 0.4),
                       0.25 - 0.04 * cosine);
    return light;
}

// The light that clouds add, and in alpha the share of the sky that they let through.
vec4 clouds_towards(vec3 direction, float pixel_angle) {
    if (direction.y <= 0.0) {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    vec3 sky = textureLod(panorama, panorama_uv(direction, 0.0), 0.0).rgb;
    Absorbed near;
    Absorbed far;
    float opacity = absorb(direction, pixel_angle, near, far);
    vec4 sum = vec4(0.0);
    if (opacity > 0.0) {
        Illumination light = illuminate(direction);
        [[dont_unroll]] for (int i = 0; i < 6; i++) {
            Absorbed part = i < 3 ? near : far;
            float share = part.opacity[i % 3];
            if (share > 1e-3) {
                float t = part.moment[i % 3] / share;
                vec3 radiance = cumulus_radiance(point_along(direction, t), detail_at(t, pixel_angle), light);
                sum += vec4(through_haze(radiance, sky, t), 1.0) * share;
            }
        }
        sum *= min(opacity / OPAQUE, 1.0) / max(sum.a, 1e-9);
    }
    if (clouds.cirrus > 0.0 && sum.a < 0.999) {
        sum += cirrus_towards(direction, pixel_angle, sky) * (1.0 - sum.a);
    }
    return vec4(sum.rgb, saturate(1.0 - sum.a));
}

#endif
