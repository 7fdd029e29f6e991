// The light that fog and glow scatter from lamps, through their cones, cookies and shadows. Steps are evenly spaced as
// the lamp sees them (Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media",
// 2012).
#ifndef BEAMS_GLSL
#define BEAMS_GLSL

#include "lib/medium.glsl"
#include "lib/shadows.glsl"

// The dimmer lamps after these take a quarter of the steps.
const uint FINE_BEAMS = 8;

// The angles from `nearest` at which the lamp sees the ray enter and leave its cone.
vec2 inside_cone(uint light, vec3 nearest, vec3 ray) {
    vec2 axis = lights[light].direction * mat2x3(safe_normalize(nearest), ray);
    float cosine = -lights[light].spot_offset / (lights[light].spot_scale * max(length(axis), 1e-6));
    return atan(axis.y, axis.x == 0.0 ? 1e-12 : axis.x) + vec2(-1.0, 1.0) * acos(saturate(cosine));
}

vec3 scattered_at(uint light, vec3 point, vec3 ray) {
    vec3 l;
    vec3 amount = arriving_from_any(light, point, l);
    int caster = lights[light].caster;
    if (has_maps() && caster >= 0) {
        amount *= visibility_in_air(light, caster, false, point);
        amount *= HAS_TINTS ? tint(light, caster, false, Receiver(point, vec3(0.0), false, 0.0), l) : vec3(1.0);
    }
    float scattering = air.glow_density / (4.0 * PI);
    if (HAS_FOG) {
        float density = view.fog_density * exp(min(-view.fog_falloff * point.y, 60.0));
        scattering += density * air.albedo * henyey_greenstein(dot(ray, l), air.anisotropy);
        scattering *= fog_transmittance(point);
    }
    return amount * scattering;
}

vec3 beam(uint light, vec3 start, vec3 ray, float T, uint steps, float noise) {
    vec3 lamp = light_position(light);
    float t0 = dot(lamp - start, ray);
    vec3 nearest = start + t0 * ray - lamp;
    float h = max(length(nearest), air.glow_radius);
    float half_chord = sqrt(max(1.0 / max(lights[light].inverse_range_squared, 1e-24) - dot(nearest, nearest), 0.0));
    vec2 span = clamp(vec2(0.0, T) - t0, -half_chord, half_chord);
    if (span.x >= span.y) {
        return vec3(0.0);
    }
    vec2 angles = atan(span / h);
    if (lights[light].spot_scale > 0.0) {
        vec2 cone = inside_cone(light, nearest, ray);
        angles = vec2(max(angles.x, cone.x), min(angles.y, cone.y));
    }
    vec3 sum = vec3(0.0);
    for (uint i = 0; i < steps && angles.x < angles.y; i++) {
        float along = h * tan(mix(angles.x, angles.y, (float(i) + noise) / float(steps)));
        vec3 offset = nearest + ray * clamp(along, span.x, span.y);
        sum += scattered_at(light, lamp + offset, ray) * dot(offset, offset);
    }
    return sum * max(angles.y - angles.x, 0.0) / (h * float(steps));
}

// What they add between `position` and the eye.
vec3 beams(vec3 position) {
    vec3 ray = -to_viewer(position);
    float T = dot(position, ray);
    vec3 start = (position - T * ray) * (1.0 - view.perspective);
    float noise = fract(ordered_noise(uvec2(gl_FragCoord.xy)) + hammersley(view.sub_frame % 64, 1).y);
    vec3 sum = vec3(0.0);
    for (uint i = 0; HAS_BEAMS && i < air.beam_count; i++) {
        uint steps = i < FINE_BEAMS ? air.beam_steps : (air.beam_steps + 3) / 4;
        sum += beam(air.beams[i / 4][i % 4], start, ray, T, steps, noise);
    }
    return sum;
}

// medium(), with these, in front of a transparent surface or a particle.
vec4 air_before(vec3 position) {
    return medium(position, 1.0) + vec4(beams(position), 0.0);
}

#endif
