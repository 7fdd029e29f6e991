// What waves do to each pixel. Those too short for it roughen it instead (Bruneton et al., "Real-time Realistic Ocean
// Lighting using Seamless Transitions from Geometry to BRDF", 2010).
#ifndef SEA_GLSL
#define SEA_GLSL

#include "lib/deformer.glsl"
#include "lib/hit.glsl"
#include "lib/simplex.glsl"
#include "lib/surface_properties.glsl"

// In radians of a wave's phase to a pixel: where it starts to fade, and where it is gone.
const vec2 WAVE_FADE = vec2(0.9, 2.2);

const vec3 FOAM_COLOR = vec3(0.85);
const vec2 FOAM_GRAIN = vec2(1.8, 2.6); // Per metre.
const vec3 AERATED_GAIN = vec3(3.0, 3.6, 2.4); // Bubbles under a crest scatter light back out.

// Water crowds together at a crest that is about to break. Foam starts there as a lace of thin lines, which then widen.
void add_foam(inout Surface s, vec2 place, float breaking, float metres_per_pixel) {
    s.base_color = mix(s.base_color, min(s.base_color * AERATED_GAIN, 1.0), smoothstep(-2.0, 1.0, breaking));
    if (breaking > -0.8) {
        float footprint = FOAM_GRAIN.y * metres_per_pixel;
        float lace = abs(fractal_simplex(vec3(FOAM_GRAIN * place, 0.0), 5, footprint).w);
        lace += 0.2 * saturate(2.0 * footprint); // The mean of the octaves that have faded.
        float amount = smoothstep(-0.8, 1.2, breaking);
        float foam = amount * smoothstep(0.0, 1.0, 0.7 + 0.7 * amount - lace / (0.06 + 0.3 * amount));
        s.base_color = mix(s.base_color, FOAM_COLOR, foam);
        s.roughness = mix(s.roughness, 0.7, foam);
    }
}

void add_waves(inout Surface s, const Hit hit) {
    // Where the point lies on calm water.
    vec2 place = hit.solid_position.xz;
    mat2 per_pixel = mat2(hit.solid_steps[0].xz, hit.solid_steps[1].xz);
    uint wave_count = DEFORMER_OF(hit.deformer).wave_count;
    Deformation sum = Deformation(vec3(0.0), mat3(1.0));
    float lost_variance = 0.0;
    float crowding = 0.0;
    for (uint i = 0; i < wave_count; i++) {
        Wave wave = DEFORMER_OF(hit.deformer).waves[i];
        float share = 1.0 - smoothstep(WAVE_FADE.x, WAVE_FADE.y, wave.wavenumber * length(wave.heading * per_pixel));
        lost_variance += 0.5 * square(wave.amplitude * wave.wavenumber) * (1.0 - share * share);
        add_wave(sum, wave, place, share);
        // The shortest third would only chop the foam into spots.
        crowding = 3 * i < 2 * wave_count ? 2.0 - sum.gradient[0].x - sum.gradient[2].z : crowding;
    }
    s.normal = safe_normalize(normal_matrix(sum.gradient) * s.normal);
    // At a grazing angle, the slopes that face the viewer hide the others, so the far sea mirrors the higher sky.
    vec3 v = hit.to_viewer;
    s.normal = safe_normalize(s.normal + v * max(0.8 * sqrt(lost_variance) - abs(dot(s.normal, v)), 0.0));
    s.roughness = min(sqrt(sqrt(square(s.roughness * s.roughness) + lost_variance)), 1.0);
    float foam = DEFORMER_OF(hit.deformer).foam;
    if (foam > 0.0) {
        add_foam(s, place, 4.0 * (crowding - (1.0 - foam)), length(per_pixel[0]));
    }
}

#endif
