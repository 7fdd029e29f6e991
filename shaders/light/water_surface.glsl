// The wavy top of a box of water, from above and from below. It looks things up in the picture of the opaque scene,
// and takes the box's own sides for whatever a ray would meet.
#ifndef WATER_SURFACE_GLSL
#define WATER_SURFACE_GLSL

#include "lib/shade.glsl"

// A transmissive, waving surface is the top of the water if it is at most this far above the line, in metres.
const float HIGHEST_CREST = 0.5;
// Refraction bends rays over this many metres at most, since more would tear the picture.
const float LONGEST_BEND = 0.5;

vec3 backdrop_at(sampler2D backdrop, vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    vec2 place = clip.xy / max(clip.w, 1e-6);
    // What is out of view is guessed from the blurred edge of the picture.
    float level = 6.0 * smoothstep(0.95, 1.6, max(abs(place.x), abs(place.y)));
    return textureLod(backdrop, clamp(0.5 * place + 0.5, 0.0, 1.0), level).rgb / view.radiance_scale;
}

// Fresnel's equations for unpolarised light that leaves water. Past the critical angle it is all reflected.
float inner_reflectance(float cosine, float ior) {
    float outside = sqrt(max(1.0 - ior * ior * (1.0 - cosine * cosine), 0.0));
    vec2 amplitudes = vec2(ior * cosine - outside, cosine - ior * outside)
                    / vec2(ior * cosine + outside, cosine + ior * outside);
    return 0.5 * dot(amplitudes, amplitudes);
}

// Only the waves bend the view. A level surface would show what the picture hides behind the pool's edge.
vec3 refracted_from_above(Surface s, Pool pool, float ior, sampler2D backdrop) {
    vec3 ray = -to_viewer(s.position);
    vec3 bend = refract(ray, s.normal, 1.0 / ior) - refract(ray, vec3(0.0, 1.0, 0.0), 1.0 / ior);
    float reach = clamp(wet_span(pool, s.position, ray).y, 0.0, LONGEST_BEND);
    return backdrop_at(backdrop, s.position + (ray + bend) * reach);
}

// The world above shows through Snell's window. Around that, the surface is a mirror.
vec3 water_from_below(Surface s, Pool pool, float ior, sampler2D backdrop) {
    vec3 ray = -to_viewer(s.position);
    vec3 above = backdrop_at(backdrop, s.position + (ray + s.normal * vec3(1.0, 0.0, 1.0)) * LONGEST_BEND);
    vec3 mirrored = reflect(ray, s.normal);
    mirrored.y = min(mirrored.y, -0.02);
    float reach = max(wet_span(pool, s.position, mirrored).y, 0.0);
    vec3 below = backdrop_at(backdrop, s.position + mirrored * reach);
    below = after_water(pool, below, reach, s.position.y + 0.5 * mirrored.y * reach);
    // The window's edge is a step, so it is averaged over the pixel.
    float cosine = facing(s.normal, -ray);
    float spread = 0.01 + 0.5 * square(s.roughness);
    float reflectance = 0.5 * (inner_reflectance(max(cosine - spread, 1e-4), ior)
                             + inner_reflectance(min(cosine + spread, 1.0), ior));
    return mix(above * s.base_color, below, reflectance);
}

vec3 shade_water_surface(Surface s, float ior, sampler2D backdrop) {
    Pool pool;
    if (find_pool(s.position, HIGHEST_CREST, pool)) {
        if (s.facet.y < 0.0) {
            return water_from_below(s, pool, ior, backdrop);
        }
        s.transmitted = refracted_from_above(s, pool, ior, backdrop);
    }
    return shade_dry(s);
}

#endif
