// The wavy top of a box of water, from above and from below. It looks things up in the image of the opaque scene,
// and takes the box's own sides for whatever a ray would meet.
#ifndef WATER_SURFACE_GLSL
#define WATER_SURFACE_GLSL

#include "lib/shade.glsl"
#include "light/passage.glsl"

// A transmissive, waving surface is the top of the water if it is at most this far from the line, in metres.
const float HIGHEST_CREST = 0.5;
// Refraction bends rays over this many metres at most, since more would tear the image.
const float LONGEST_BEND = 0.55;

// What is just out of view is guessed from the blurred edge of the image. Farther out there is only water.
vec3 mirror_image(const Pool pool, vec3 position, vec3 ray, texture2D backdrop) {
    float reach = max(wet_span(pool, position, ray).y, 0.0);
    vec3 end = position + ray * reach;
    float overhang = max_of(abs(2.0 * uv_of(end) - 1.0).xyy) - 1.0;
    float level = 5.0 * smoothstep(-0.05, 0.5, overhang);
    vec3 seen = textureLod(sampler2D(backdrop, trilinear), uv_of(end), level).rgb / view.radiance_scale;
    float y = 0.5 * (position.y + end.y);
    return mix(after_water(pool, seen, reach, y), water_glow(pool, y), smoothstep(0.0, 0.9, overhang));
}

// Fresnel's equations for unpolarised light that leaves water. Past the critical angle it is all reflected.
float inner_reflectance(float cosine, float ior) {
    float outside = sqrt(max(1.0 - ior * ior * (1.0 - cosine * cosine), 0.0));
    vec2 amplitudes = vec2(ior * cosine - outside, cosine - ior * outside)
                    / vec2(ior * cosine + outside, cosine + ior * outside);
    return 0.5 * dot(amplitudes, amplitudes);
}

// Only the waves bend the view. A level surface would show what the image hides behind the pool's edge.
Passage refracted_from_above(const Surface s, const Pool pool, float ior) {
    vec3 ray = -to_viewer(s.position);
    vec3 bend = refract(ray, s.normal, 1.0 / ior) - refract(ray, vec3(0.0, 1.0, 0.0), 1.0 / ior);
    float reach = clamp(wet_span(pool, s.position, ray).y, 0.0, LONGEST_BEND);
    return Passage(uv_of(s.position + (ray + bend) * reach), 0.0, vec3(1.0), vec2(0.0));
}

// The world above shows through Snell's window. Around that, the surface is a mirror.
vec3 water_from_below(const Surface s, const Pool pool, float ior, texture2D backdrop, out Passage above) {
    vec3 ray = -to_viewer(s.position);
    vec2 uv = uv_of(s.position + (ray + s.normal * vec3(1.0, 0.0, 1.0)) * LONGEST_BEND);
    vec3 mirrored = reflect(ray, s.normal);
    mirrored.y = min(mirrored.y, -0.02);
    vec3 below = mirror_image(pool, s.position, mirrored, backdrop);
    // The window's edge is a step, so it is averaged over the pixel.
    float cosine = facing(s.normal, -ray);
    float spread = 0.01 + 0.5 * square(s.roughness);
    float reflectance = 0.5 * (inner_reflectance(max(cosine - spread, 1e-4), ior)
                             + inner_reflectance(min(cosine + spread, 1.0), ior));
    above = Passage(uv, 0.0, s.base_color * (1.0 - reflectance), vec2(0.0));
    return below * reflectance;
}

// shade(), for a surface that may be the top of the water. It takes its own share of the passage.
vec3 shade_with_water(const Surface s, bool may_be_wet, bool is_waving_glass, float ior, texture2D backdrop,
                      inout Passage passage) {
    Pool pool;
    bool is_top = HAS_WATER && is_waving_glass && find_pool(s.position, HIGHEST_CREST, pool)
               && s.position.y > pool.top.y - HIGHEST_CREST;
    if (is_top) {
        if (s.geometric_normal.y < 0.0) {
            return water_from_below(s, pool, ior, backdrop, passage);
        }
        passage = refracted_from_above(s, pool, ior);
    }
    passage.share *= passing_share(s, respond(s, to_viewer(s.position)));
    return shade(s, may_be_wet && !is_top);
}

#endif
