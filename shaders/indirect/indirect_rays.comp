// One path for each thread. All kinds of job share this program, since a driver takes seconds to compile it.
#version 460

#include "indirect/short_path.glsl"

#include "indirect/probe_ray.glsl"
#include "indirect/samples.glsl"
#include "lib/gbuffer_read.glsl"
#include "shadow/pixel_rays.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const uint PROBE_JOB = 0;
const uint DIFFUSE_JOB = 1;
const uint GLOSSY_JOB = 2;
const uint MIRROR_JOB = 3;
const uint GLASS_JOB = 4;

// A hit is near within this share of the picture's height.
const float NEARNESS = 0.08;

// Light from nearer the horizon leans a surface no more (Ward and Heckbert, "Irradiance Gradients", 1992).
const float LEAST_LEANING_COSINE = 0.3;

layout(set = 0, binding = 1) writeonly buffer ProbeRays {
    ProbeRay probe_rays[];
};

// The probes' distances, the samples, or the light of mirrors or glass.
layout(set = 0, binding = 2, rgba16f) uniform image2DArray target;

layout(push_constant) uniform Job {
    uvec2 corner;
    uvec2 end;
    uint job;
    uint stride; // For probes, that of the rays that are traced.
    uint number; // Of the sample; for probes, of the first ray.
    float roughest;
    float level_lift; // In pixels: a level of detail strays from what rays see.
    uint samples_sky;
    uint earlier;     // The paths that the light of mirrors or glass holds already.
};

// Neighbours get points of the sequence that complement each other, so a blur removes most of their noise (Ahmed and
// Wonka, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error", 2020).
uint morton_index(uvec2 texel) {
    texel = (texel | texel << 8) & 0x00ff00ff;
    texel = (texel | texel << 4) & 0x0f0f0f0f;
    texel = (texel | texel << 2) & 0x33333333;
    texel = (texel | texel << 1) & 0x55555555;
    return texel.x | texel.y << 1;
}

vec3 light_along(const Found found) {
    bool has_probe = HAS_PROBES && found.probe != NO_PROBE;
    vec3 rest = has_probe ? light_of_probe(found.probe, unpackUnorm2x16(found.probe_normal)).rgb : vec3(0.0);
    return found.light + found.probe_weight * rest;
}

void store_probe_ray(uint probe, uint ray, const Found found) {
    bool has_probe = found.probe != NO_PROBE;
    uint normal = packUnorm4x8(vec4(0.0, 0.0, unpackUnorm2x16(found.probe_normal)));
    // A probe that got more back than it gave would grow brighter in every round.
    vec3 weight = has_probe ? min(found.probe_weight, 1.0) : vec3(0.0);
    probe_rays[probe * PROBE_RAYS + ray] =
        ProbeRay(vec4(found.light + found.sky, luminance(found.sky)), weight,
                 (has_probe ? found.probe : 0) | normal, found.emitted, found.to_emitter);
    float reach = min(found.reach / probe_grid.spacing, PROBE_REACH);
    uvec2 texel = probe_tile(probe) * PROBE_RAY_SIDE + uvec2(ray % PROBE_RAY_SIDE, ray / PROBE_RAY_SIDE);
    imageStore(target, ivec3(texel, 0), vec4(reach, reach * reach, 0.0, 1.0));
}

vec3 lean_towards(vec3 direction, vec3 normal) {
    float cosine = dot(direction, normal);
    return (direction - normal * cosine) / max(cosine, LEAST_LEANING_COSINE);
}

// `sky` is what `with_sky` will be given, whose hue the environment's luminance takes.
vec4 split(const Found found, vec3 sky) {
    float seen = luminance(found.sky);
    vec3 rest = light_along(found) + found.emitted + found.sky - seen * sky / max(luminance(sky), 1e-30);
    return clamp(vec4(rest, seen) * view.radiance_scale, -BRIGHTEST, BRIGHTEST);
}

void add_sample(ivec2 texel, const Found found, vec4 light, float open, vec3 normal, float near) {
    int first = int(job == DIFFUSE_JOB ? DIFFUSE_SAMPLES : GLOSSY_SAMPLES);
    vec4 spread = imageLoad(target, ivec3(texel, first + 1));
    float share = 1.0 / (spread.w + 1.0);
    imageStore(target, ivec3(texel, first), rounded(mix(imageLoad(target, ivec3(texel, first)), light, share)));
    spread.xy = mix(spread.xy, vec2(open, saturate(1.0 - found.reach / near)), share);
    spread.z = sqrt(mix(square(spread.z), square(luminance_of(light)), share));
    imageStore(target, ivec3(texel, first + 1), rounded(spread + vec4(0.0, 0.0, 0.0, 1.0)));
    if (job == DIFFUSE_JOB) {
        float emitted = luminance(storable(found.emitted));
        vec3 lean = lean_towards(unpack_direction(found.direction), normal) * (luminance_of(light) - emitted)
                  + lean_towards(unpack_direction(found.to_emitter), normal) * emitted;
        vec4 mean = mix(imageLoad(target, ivec3(texel, LEAN_SAMPLES)), vec4(lean, 0.0), share);
        imageStore(target, ivec3(texel, LEAN_SAMPLES), rounded(mean));
    }
}

void add_sharp(ivec3 place, vec4 light) {
    imageStore(target, place, earlier == 0 ? light : mix(imageLoad(target, place), light, 1.0 / float(earlier + 1)));
}

// One broken triangle would spread over the picture.
Found mended(Found found) {
    found.light = without_nan(found.light);
    found.emitted = without_nan(found.emitted);
    found.sky = without_nan(found.sky);
    found.probe_weight = without_nan(found.probe_weight);
    return found;
}

void main() {
    uvec2 texel = corner + gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, end))) {
        return;
    }
    bool is_sharp = job >= MIRROR_JOB;
    PathStart start =
        PathStart(ON_SURFACE, vec3(0.0), FARTHEST, is_sharp, false, NO_PROBE, morton_index(texel), hash(number), 0);
    if (is_sharp) {
        start.index = start.index << 4 | number & 15;
        start.seed = hash(number >> 4);
    }
    ivec2 size = textureSize(depths, 0);
    uint ray = texel.x * stride + (number + texel.y + texel.x * stride / PROBE_RAY_SIDE * 5) % stride;
    Surface s;
    float near = 0.0;
    if (job == PROBE_JOB) {
        vec3 direction = normalize(probe_ray(texel.y, ray));
        start = PathStart(IN_PROBE, direction, FARTHEST, false, false, texel.y, ray, hash(texel.y), 0);
        s = plain_surface(probe_position(texel.y), start.direction);
    } else {
        ivec2 pixel = pixel_of_texel(ivec2(texel), int(stride), size);
        vec2 uv = (vec2(pixel) + 0.5) / vec2(size);
        float depth = texelFetch(polygon_depths, pixel, 0).r;
        bool has_lobe;
        Surface stored = reflecting_surface(pixel, uv, has_lobe);
        bool is_wanted = job == DIFFUSE_JOB || (has_lobe && stored.roughness < roughest);
        if (job == GLASS_JOB) {
            s = plain_surface(position_at(uv, 1.0), view.forward);
            start.kind = AT_CAMERA;
            start.end = depth > 0.0 ? distance(s.position, stored.polygon_position) : FARTHEST;
        } else if (depth == 0.0 || !is_wanted || (job == MIRROR_JOB && stored.metallic < 0.5)) {
            if (job == MIRROR_JOB) {
                imageStore(target, ivec3(texel, 0), vec4(-1.0));
            }
            return;
        } else {
            float height = pixel_size(stored.position, 1.0);
            float lift = stored.has_levels ? level_lift * height / float(size.y) : 0.0;
            vec3 facet = stored.geometric_normal;
            // A white surface with that lobe alone gives the mean of the light over it.
            s = plain_surface(ray_start(uv, depth, facet, float(size.y)) + facet * lift, stored.normal);
            s.geometric_normal = facet;
            s.dielectric_f0 = vec3(0.0);
            s.dielectric_f90 = 0.0;
            s.metallic = float(job != DIFFUSE_JOB);
            s.roughness = stored.roughness;
            near = NEARNESS * height;
        }
        start.samples_sky = samples_sky != 0 && !is_sharp;
        start.direction = -to_viewer(s.position);
    }

    Found found;
    vec3 through_glass = vec3(0.0);
    vec3 background = vec3(0.0);
    [[dont_unroll]] for (int round = 0; round < ((FEATURES & DISPERSION) != 0 ? 3 : 1); round++) {
        start.color = round == 2 ? -1 : round;
        found = mended(follow(start, s));
        if (job == GLASS_JOB) {
            bvec3 is_own = bvec3(round != 1, round == 0, round != 2);
            through_glass = mix(through_glass, light_along(found), is_own);
            background = mix(background, without_nan(found.background), is_own);
        }
        if (job != GLASS_JOB || !found.is_dispersed) {
            break;
        }
        // That is what it holds already. Saying so frees the registers that other jobs' surfaces would take.
        s = plain_surface(s.position, view.forward);
    }
    if (job == PROBE_JOB) {
        store_probe_ray(texel.y, ray, found);
    } else if (job == GLASS_JOB) {
        float away = found.reach < FARTHEST ? log2(length(s.position + start.direction * found.reach)) : BRIGHTEST;
        add_sharp(ivec3(texel, 0), vec4(storable(through_glass), away));
        if (HAS_MATTE) {
            add_sharp(ivec3(texel, 1), vec4(storable(through_glass) + BRIGHT_BACKGROUND * background, away));
        }
    } else {
        vec3 sky = job == DIFFUSE_JOB ? diffuse_sky(s.normal) : specular_sky(s.normal, -start.direction, s.roughness);
        vec4 light = split(found, sky);
        float open = storable(vec3(found.open)).x;
        if (job == MIRROR_JOB) {
            add_sharp(ivec3(texel, 0), vec4(light.rgb, open > 0.0 ? saturate(light.a / open) : 0.0));
        } else {
            add_sample(ivec2(texel), found, light, open, s.normal, near);
        }
    }
}
