// What waves do to each pixel. Those too short for it roughen it instead (Bruneton et al., "Real-time Realistic Ocean
// Lighting using Seamless Transitions from Geometry to BRDF", 2010).
#ifndef SEA_GLSL
#define SEA_GLSL

#include "lib/deform.glsl"
#include "lib/simplex.glsl"
#include "lib/surface_properties.glsl"
#include "lib/view.glsl"

// In radians of a wave's phase to a pixel: where it starts to fade, and where it is gone.
const vec2 WAVE_FADE = vec2(0.9, 2.2);

const vec3 FOAM_COLOR = vec3(0.8);
const float FOAM_GRAIN = 1.6; // Per metre.

// `place` is where the point lies on calm water.
void add_waves(inout Surface s, vec2 place) {
    mat2 per_pixel = mat2(dFdx(place), dFdy(place));
    Deformation sum = Deformation(vec3(0.0), mat3(1.0));
    float lost_variance = 0.0;
    for (uint i = 0; i < deformer.wave_count; i++) {
        Wave wave = deformer.waves[i];
        float share = 1.0 - smoothstep(WAVE_FADE.x, WAVE_FADE.y, wave.wavenumber * length(wave.heading * per_pixel));
        lost_variance += 0.5 * square(wave.amplitude * wave.wavenumber) * (1.0 - share * share);
        add_wave(sum, wave, place, share);
    }
    s.normal = safe_normalize(normal_matrix(sum.gradient) * s.normal);
    s.roughness = min(sqrt(sqrt(square(s.roughness * s.roughness) + lost_variance)), 1.0);
    if (deformer.foam > 0.0) {
        // Water crowds together at a crest that is about to break.
        float crowding = 1.0 - determinant(sum.gradient);
        float foam = (crowding - (1.0 - deformer.foam)) * 5.0;
        if (foam > -0.5) {
            float footprint = FOAM_GRAIN * length(per_pixel[0]);
            float lace = abs(fractal_simplex(vec3(FOAM_GRAIN * place, 0.0), 4, footprint).w);
            foam = saturate(min(foam + 0.5, 1.2) - 3.0 * lace - 0.6 * saturate(2.0 * footprint));
            s.base_color = mix(s.base_color, FOAM_COLOR, foam);
            s.roughness = mix(s.roughness, 0.7, foam);
        }
    }
}

#endif
