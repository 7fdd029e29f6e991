// One round of an a-trous filter. It mixes texels of one surface whose means differ by no more than their noise
// explains (Schied et al., "Spatiotemporal Variance-Guided Filtering", 2017). Both texels' noise counts alike, so a
// bright one gives what it loses, and no light is lost.
#version 460
#extension GL_EXT_samplerless_texture_functions : require

#include "indirect/samples.glsl"
#include "lib/octahedral.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool IS_GLOSSY = false;

// In variances of the difference, for luminance, for the open share of the sky and for nearness.
const vec3 TOLERANCES = vec3(16.0, 24.0, 12.0);

// A texel that misfits by less than the logarithm of this counts in full.
const float LENIENCE = 1.3;

// How much of the light's relative variance is added to that of nearness.
const float NOISE_TO_NEARNESS = 0.1;

// So few paths say little about their variance.
const float TRUSTED_PATHS = 24.0;

// Nearness has little noise, so it is set aside after this round. It gives back the contact shadows that later ones
// blur.
const int DETAIL_STEP = 2;

const int WIDEST_STEP_UNDER_SKY = 8;

layout(set = 0, binding = 1) uniform utexture2D guides;
layout(set = 0, binding = 2) uniform texture2DArray samples;
layout(set = 0, binding = 3) uniform texture2D materials;
layout(set = 0, binding = 4, rgba16f) writeonly uniform image2DArray filtered;

layout(push_constant) uniform Round {
    int stride;
    int step;
    float gathers; // That the picture is the mean of. Each may keep so much more noise.
};

const int FIRST = int(IS_GLOSSY) * int(GLOSSY_SAMPLES);

// The three things that are compared, and the variance of each.
mat2x3 statistics(vec4 light, vec4 spread) {
    vec3 means = vec3(luminance_of(light), open_share(light, spread), spread.y);
    float paths = max(spread.w, 1.0);
    vec3 variances = max(vec3(square(spread.z), means.yz) - means * means, 0.0);
    vec3 doubt = vec3(square(means.x), 1.0, 1.0) * square(TRUSTED_PATHS / (TRUSTED_PATHS + paths));
    return mat2x3(means, (variances + doubt) / (paths * gathers));
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = textureSize(guides, 0);
    if (any(greaterThanEqual(texel, size))) {
        return;
    }
    Guide own = unpack_guide(texelFetch(guides, texel, 0));
    vec4 light = texelFetch(samples, ivec3(texel, FIRST), 0);
    vec4 spread = texelFetch(samples, ivec3(texel, FIRST + 1), 0);
    vec4 lean = IS_GLOSSY ? vec4(0.0) : texelFetch(samples, ivec3(texel, LEAN_SAMPLES), 0);
    float detail = lean.w;
    float span = float(step) * pixel_size(own.position, float(size.y));
    // A reflection is blurred no more than its lobe blurs what is a third as far away as the viewer.
    float alpha = square(own.roughness);
    float width = IS_GLOSSY ? saturate(alpha * float(size.y) / float(step) + (step == 1 ? 0.1 : -0.5)) : 1.0;
    if (own.normal != vec3(0.0) && (!IS_GLOSSY || own.roughness >= 0.0) && width > 0.0) {
        ivec2 pixel = pixel_of_texel(texel, stride, textureSize(materials, 0));
        vec3 facet = decode_normal(texelFetch(materials, pixel, 0).gb);
        mat2x3 centre = statistics(light, spread);
        float turn_rate = IS_GLOSSY ? min(2.0 / square(max(alpha, 1e-3)), 100.0) : 12.0;
        // A sliver that has found none of its own kind makes do with others.
        float strictness = step > DETAIL_STEP ? spread.w / (spread.w + TRUSTED_PATHS) : 1.0;
        // Where the sky has been sampled and gives most of the light, there is little noise. Wide steps would only turn
        // its soft shadows into terraces.
        float by_sky = gathers > 1.0 ? smoothstep(0.5, 0.8, light.a / max(centre[0].x, 1e-20)) : 0.0;
        width *= step > WIDEST_STEP_UNDER_SKY ? 1.0 - by_sky : 1.0;
        float total = 1.0;
        float own_paths = max(spread.w, 1.0);
        spread.zw = vec2(square(spread.z), 1.0 / own_paths);
        for (int tap = 0; tap < 8; tap++) {
            int place = tap + int(tap >= 4);
            ivec2 offset = ivec2(place % 3 - 1, place / 3 - 1);
            ivec2 wanted = texel + offset * step;
            ivec2 at = clamp(wanted, ivec2(0), size - 1);
            Guide other = unpack_guide(texelFetch(guides, at, 0));
            vec4 its_light = texelFetch(samples, ivec3(at, FIRST), 0);
            vec4 its_spread = texelFetch(samples, ivec3(at, FIRST + 1), 0);
            mat2x3 its = statistics(its_light, its_spread);
            vec3 change = its[0] - centre[0];
            vec3 turn = other.normal - own.normal;
            vec3 variances = its[1] + centre[1] + 1e-30;
            // Noisy light would show as specks along a corner, where nearness leaves few texels alike.
            variances.z += variances.x / (square(its[0].x) + square(centre[0].x) + 1e-30) * NOISE_TO_NEARNESS;
            float misfit = dot(change * change / variances, 1.0 / TOLERANCES) / (1.0 + 2.0 * by_sky)
                         + strictness * square(2.0 * off_plane(other.position - own.position, facet, span))
                         + strictness * 0.5 * turn_rate * dot(turn, turn)
                         + (IS_GLOSSY ? square(8.0 * (other.roughness - own.roughness)) : 0.0);
            bool counts = at == wanted && its_spread.w > 0.0;
            // Only with these do the rounds add up to a smooth kernel. Others spread a bright path into a grid.
            float tent = offset.x * offset.y == 0 ? 0.5 : 0.25;
            float weight = counts ? width * tent * min(LENIENCE * exp(-min(misfit, 50.0)), 1.0) : 0.0;
            // A lone texel with few paths would be copied to each that is a step away.
            weight *= step > DETAIL_STEP ? min(2.0 * its_spread.w / own_paths, 1.0) : 1.0;
            light += weight * its_light;
            spread += weight * vec4(its_spread.xy, square(its_spread.z), weight / max(its_spread.w, 1.0));
            lean += IS_GLOSSY ? vec4(0.0) : weight * texelFetch(samples, ivec3(at, LEAN_SAMPLES), 0);
            total += weight;
        }
        light /= total;
        lean = vec4(lean.xyz / total, detail);
        // After the first round the taps overlap, so they hold fewer paths than they add up to.
        float paths = square(total) / spread.w * (step == 1 ? 1.0 : pow(total, -0.5));
        spread = vec4(spread.xy / total, sqrt(spread.z / total), min(paths, BRIGHTEST));
    }
    imageStore(filtered, ivec3(texel, FIRST), light);
    imageStore(filtered, ivec3(texel, FIRST + 1), spread);
    if (!IS_GLOSSY) {
        imageStore(filtered, ivec3(texel, LEAN_SAMPLES), vec4(lean.xyz, step == DETAIL_STEP ? spread.y : lean.w));
    }
}
