// Turns filtered samples, or the probes' light, into what `lib/indirect.glsl` reads.
#version 460

#include "indirect/samples.glsl"
#include "lib/probes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool HAS_DIFFUSE_RAYS = false;
layout(constant_id = 1) const bool HAS_GLOSSY_RAYS = false;

// How much less light comes from what is near than from elsewhere.
const float NEAR_DARKNESS = 0.5;

// In radians, for the lean of the probes' light.
const float TILT = 0.3;

layout(set = 0, binding = 1) uniform utexture2D guides;
layout(set = 0, binding = 2) uniform texture2DArray diffuse_samples;
layout(set = 0, binding = 3) uniform texture2D materials;
layout(set = 0, binding = 4, rgba16f) writeonly uniform image2DArray gathered;
layout(set = 0, binding = 5) uniform texture2DArray glossy_samples;

layout(push_constant) uniform Finish {
    int stride;
};

// A texel of the background takes the light of a surface nearby. Other sub-frames may find a wire there.
ivec2 nearest_drawn(ivec2 texel) {
    for (int tap = 0; tap <= 24; tap++) {
        vec2 offset = tap == 0 ? vec2(0.0) : round(on_circle(float(tap) / 8.0)) * exp2(1.5 * float((tap - 1) / 8));
        ivec2 at = clamp(texel + ivec2(offset), ivec2(0), textureSize(guides, 0) - 1);
        if (unpack_guide(texelFetch(guides, at, 0)).normal != vec3(0.0)) {
            return at;
        }
    }
    return texel;
}

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(place, textureSize(guides, 0)))) {
        return;
    }
    ivec2 texel = nearest_drawn(place);
    Guide own = unpack_guide(texelFetch(guides, texel, 0));
    bool is_drawn = own.normal != vec3(0.0);
    vec4 diffuse = OPEN_SKY;
    vec3 lean = vec3(0.0);
    if (is_drawn && HAS_DIFFUSE_RAYS) {
        vec4 light = texelFetch(diffuse_samples, ivec3(texel, DIFFUSE_SAMPLES), 0);
        vec4 spread = texelFetch(diffuse_samples, ivec3(texel, DIFFUSE_SAMPLES + 1), 0);
        vec4 detail = texelFetch(diffuse_samples, ivec3(texel, LEAN_SAMPLES), 0);
        diffuse = vec4(light.rgb, open_share(light, spread));
        diffuse *= (1.0 - NEAR_DARKNESS * detail.w) / (1.0 - NEAR_DARKNESS * spread.y);
        lean = detail.xyz / max(luminance_of(light), 1e-9);
    } else if (is_drawn && HAS_PROBES) {
        ivec2 pixel = pixel_of_texel(texel, stride, textureSize(materials, 0));
        vec3 facet = decode_normal(texelFetch(materials, pixel, 0).gb);
        mat3 axes = basis_around(normalize(own.normal));
        mat3 tilted = axes * mat3(sin(TILT), 0.0, cos(TILT), 0.0, sin(TILT), cos(TILT), 0.0, 0.0, 1.0);
        mat3x4 light = light_from_probes(own.position, facet, tilted);
        float sky = luminance(diffuse_sky(axes[2]));
        vec3 totals = vec4(LUMINANCE, sky) * light;
        diffuse = vec4(clamp(light[2].rgb * view.radiance_scale, -BRIGHTEST, BRIGHTEST), light[2].a);
        lean = mat2x3(axes) * (totals.xy - totals.z) / (TILT * max(totals.z, 1e-20));
    }
    imageStore(gathered, ivec3(place, DIFFUSE_LAYER), diffuse);
    // Under an open sky, the environment's own map has the lean.
    imageStore(gathered, ivec3(place, LEAN_LAYER), vec4(clamp(lean, -4.0, 4.0) * (1.0 - diffuse.a), 0.0));
    vec4 glossy = diffuse;
    if (HAS_GLOSSY_RAYS && own.roughness >= 0.0) {
        vec4 light = texelFetch(glossy_samples, ivec3(texel, GLOSSY_SAMPLES), 0);
        glossy = vec4(light.rgb, open_share(light, texelFetch(glossy_samples, ivec3(texel, GLOSSY_SAMPLES + 1), 0)));
    }
    imageStore(gathered, ivec3(place, GLOSSY_LAYER), glossy);
}
