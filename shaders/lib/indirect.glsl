// What arrives at a surface from all around, under any `gi` and `reflections`.
#ifndef INDIRECT_GLSL
#define INDIRECT_GLSL

#include "lib/guide.glsl"
#include "lib/probes.glsl"
#include "lib/surface_properties.glsl"

// Pixels along the side of a texel of `gathered`, or 0 if there is none.
layout(constant_id = 144) const uint GATHER_STRIDE = 0;
layout(constant_id = 145) const bool HAS_DIFFUSE_RAYS = false;
layout(constant_id = 146) const bool HAS_GLOSSY_RAYS = false;
layout(constant_id = 147) const bool HAS_MIRROR_RAYS = false;
layout(constant_id = 148) const bool HAS_GLASS_RAYS = false;

layout(set = 1, binding = 44) uniform utexture2D guides;
layout(set = 1, binding = 45) uniform texture2DArray gathered;
// At full size. Alpha is negative where there is no mirror.
layout(set = 1, binding = 46) uniform texture2D mirror_light;
// What comes through the nearest solid glass, and the base 2 logarithm of that one's distance.
layout(set = 1, binding = 47) uniform texture2D glass_light;

// Each is for `with_sky`.
struct Surroundings {
    vec4 diffuse;
    vec4 specular;
    vec4 coat;
    float gain; // On the diffuse light, for the detail of the normal.
};

// From the four nearest texels, by how well they fit the surface.
mat3x4 upsampled(const Surface s) {
    ivec2 size = textureSize(guides, 0);
    float stride = float(max(GATHER_STRIDE, 1));
    vec2 place = (gl_FragCoord.xy - 0.5 - floor(0.5 * stride)) / stride;
    float span = pixel_size(s.position, float(size.y));
    mat3x4 sum = mat3x4(0.0);
    float total = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 at = floor(place) + vec2(corner & 1, corner >> 1);
        ivec2 texel = clamp(ivec2(at), ivec2(0), size - 1);
        Guide guide = unpack_guide(texelFetch(guides, texel, 0));
        vec2 shares = 1.02 - abs(place - at);
        float misfit = min(off_plane(guide.position - s.position, s.geometric_normal, span), 1e3);
        float likeness = square(square(square(saturate(dot(guide.normal, s.normal)))));
        float fit = guide.normal == vec3(0.0) ? 1e-20 : (likeness + 1e-4) / square(0.1 + square(misfit));
        float weight = shares.x * shares.y * fit;
        sum[0] += weight * texelFetch(gathered, ivec3(texel, DIFFUSE_LAYER), 0);
        sum[1] += weight * texelFetch(gathered, ivec3(texel, LEAN_LAYER), 0);
        sum[2] += HAS_GLOSSY_RAYS ? weight * texelFetch(gathered, ivec3(texel, GLOSSY_LAYER), 0) : vec4(0.0);
        total += weight;
    }
    return sum / total;
}

Surroundings surroundings_of(const Surface s, vec3 v) {
    if (GATHER_STRIDE == 0) {
        mat3x4 light = mat3x4(OPEN_SKY, OPEN_SKY, OPEN_SKY);
        if (HAS_PROBES) {
            vec3 axis = safe_normalize(lobe_axis(s.normal, v, s.roughness));
            light = light_from_probes(s.position, s.geometric_normal, mat3(s.normal, axis, axis));
        }
        return Surroundings(light[0], light[1], light[1], 1.0);
    }
    vec4 stored = vec4(vec3(1.0 / view.radiance_scale), 1.0);
    mat3x4 light = upsampled(s);
    vec4 diffuse = light[0] * stored;
    vec4 traced = HAS_GLOSSY_RAYS ? light[2] * stored : diffuse;
    if (HAS_MIRROR_RAYS) {
        vec4 mirrored = texelFetch(mirror_light, ivec2(gl_FragCoord.xy), 0);
        traced = mirrored.a >= 0.0 ? mirrored * stored : traced;
    }
    // Rays serve the coat if there is one, and what is under it takes more of the diffuse lobe's light.
    float wide = s.clearcoat > 0.0 ? saturate(2.0 * (s.roughness - s.clearcoat_roughness))
                                   : saturate((s.roughness - ROUGHEST_GLOSS) / GLOSS_FADE + 1.0);
    return Surroundings(diffuse, HAS_DIFFUSE_RAYS ? mix(traced, diffuse, wide) : traced, traced,
                        clamp(1.0 + dot(light[1].xyz, s.normal), 0.25, 2.0));
}

// Rays find occlusion themselves. Only the deepest that a map holds still counts: cracks that are not in the mesh.
float occlusion_left(float occlusion) {
    return HAS_DIFFUSE_RAYS ? saturate(4.0 * occlusion) : occlusion;
}

// Whether rays have found what shows through the glass at this point.
bool is_refracted(vec3 position, out vec3 light) {
    vec4 texel = HAS_GLASS_RAYS ? texelFetch(glass_light, ivec2(gl_FragCoord.xy), 0) : vec4(0.0);
    light = texel.rgb / view.radiance_scale;
    return HAS_GLASS_RAYS && abs(texel.a - log2(length(position))) < 0.03;
}

#endif
