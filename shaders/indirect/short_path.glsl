// The light along a ray, for probes, bounces, reflections and refraction alike. A path goes on through mirrors and
// glass. At any other surface it samples the lights, and ends in a probe that a ray proves to be in sight. It takes a
// further bounce where there is none, and once in corners and crevices, which probes are too coarse for.
#ifndef SHORT_PATH_GLSL
#define SHORT_PATH_GLSL

#include "path/sources.glsl"

#include "lib/guide.glsl"
#include "lib/probes.glsl"
#include "lib/sobol.glsl"

layout(constant_id = 4) const bool HAS_MATTE = false;

const uint NO_PROBE = 0xffff;
const uint MOST_SEGMENTS = 16;
const uint MOST_ROUGH_SURFACES = 3;
const uint CANDIDATES = 4;

// A smoother metal is followed as a mirror.
const float ROUGHEST_MIRROR = 0.2;

// The share of a mirror's lobe that is sampled. Its long tail would sparkle, since nothing blurs it. The smoothest
// lobe stands for a perfect mirror.
const float SHARP_LOBE_CORE = 0.95;
const float ROUGHEST_POLISH = LEAST_ROUGHNESS + 1.0 / 255.0;

// Highlights that a blurred lobe finds are widened to this, or they would be fireflies.
const float SMOOTHEST_HIGHLIGHT = 0.35;

// Per steradian. A point of an emitter that is less likely than this is so near that it would be a firefly too.
const float LEAST_EMITTER_DENSITY = 0.02;

// In spacings of the probes: a shorter segment is in a corner.
const float CORNER = 0.5;

// In spacings too: what is this near to a hit, such as a blind's next slat, lights it in the place of a probe.
const float CREVICE = 0.4;

// Where a path starts.
const uint ON_SURFACE = 0; // It samples the surface's lobe, and emitters. Raster has the other lights.
const uint IN_PROBE = 1;   // Along its direction. It samples emitters too.
const uint AT_CAMERA = 2;  // It brings only what comes through the first solid glass.

struct PathStart {
    uint kind;
    vec3 direction; // On a surface, the one that the viewer looks in.
    float end;      // Of a ray from the camera.
    bool is_sharp;  // Nothing will blur its light, so solids bend it, and it ends as soon as it can.
    bool samples_sky; // By its brightness too, so that a soft box casts a smooth shadow.
    uint own_probe;
    uint index;     // In Sobol's sequence.
    uint seed;
    int color;      // Whose index solids have: -1 for red, 0 for green and 1 for blue.
};

// It stays in registers through the whole path, so its directions are packed.
struct Found {
    uint direction;  // Of the first segment.
    float reach;     // Its length.
    vec3 sky;        // Straight from the environment.
    float open;      // Its luminance with nothing in the way.
    vec3 light;      // All else along it, but for the probe's.
    vec3 emitted;    // From the emitter that the start has sampled.
    uint to_emitter;
    uint probe;
    vec3 probe_weight;
    uint probe_normal;
    vec3 background; // The share of it that shows, under `HAS_MATTE`.
    bool is_dispersed; // Another colour would have gone another way.
};

struct ShadowRay {
    Segment segment;
    uint blockers;
    vec3 light; // What it brings if nothing is in the way.
};

const ShadowRay NO_SHADOW_RAY = ShadowRay(Segment(vec3(0.0), vec3(0.0), 0.0, 0.0), 0, vec3(0.0));

uint pack_direction(vec3 direction) {
    return packUnorm2x16(encode_normal(direction));
}

vec3 unpack_direction(uint word) {
    return decode_normal(unpackUnorm2x16(word));
}

vec3 sky_towards(vec3 direction) {
    return HAS_ENVIRONMENT ? blurred_sky(direction) * ambient.intensity : vec3(0.0);
}

// One of the eight around a point, by their weights.
uint pick_probe(vec3 place, vec3 facet, bool knows_distances, float choice) {
    uint picked = NO_PROBE;
    float total = 0.0;
    [[dont_unroll]] for (uint corner = 0; corner < 8; corner++) {
        uint probe;
        float weight = probe_weight(place, facet, corner, knows_distances, probe);
        total += weight;
        float share = weight / max(total, 1e-30);
        picked = choice < share ? probe : picked;
        choice = min(choice < share ? choice / share : (choice - share) / max(1.0 - share, 1e-9), BELOW_ONE);
    }
    return picked;
}

// What one light of that kind would bring without its shadow, over its chance.
vec3 pick_light(uint kind, bool is_start, const PathStart start, const Surface s, const Bsdf bsdf, uint seed,
                out LightSample chosen) {
    uint candidates = kind == FROM_NEARBY && nearby_count >= MANY_SOURCES ? CANDIDATES : 1;
    chosen = NO_LIGHT;
    vec3 hue = vec3(0.0);
    float sum = 0.0;
    [[dont_unroll]] for (uint candidate = 0; candidate < candidates; candidate++) {
        uint index = start.index * candidates + candidate;
        uint own_seed = seed;
        vec2 choices = sobol_pair(index, own_seed);
        LightSample it = sample_tree(kind, s.position, choices, sobol_pair(index, own_seed));
        bool is_emitter = HAS_EMITTERS && it.end < 0.0;
        bool is_in_air = is_start && start.kind == IN_PROBE;
        vec3 light = it.arriving * (is_in_air ? vec3(1.0) : bsdf_value(s, bsdf, it.direction, it.density == 0.0));
        if (is_emitter) {
            light *= is_start && !is_in_air ? power_heuristic(it.density, bsdf_density(s, bsdf, it.direction))
                                            : saturate(it.density / LEAST_EMITTER_DENSITY);
        }
        float weight = is_start && !is_emitter ? 0.0 : max_of(light);
        own_seed += index;
        sum += weight;
        if (weight > 0.0 && random(own_seed) * sum <= weight) {
            chosen = it;
            hue = light / weight;
        }
    }
    return hue * sum / float(candidates);
}

vec3 pick_sky(const PathStart start, const Surface s, const Bsdf bsdf, uint seed, out LightSample it) {
    it = sample_environment(sobol_pair(start.index, seed));
    float share = power_heuristic(it.density, bsdf_density(s, bsdf, it.direction)) / max(it.density, 1e-20);
    return sky_towards(it.direction) * bsdf_value(s, bsdf, it.direction, false) * share;
}

// Of even light from all around.
vec3 albedo_of(const Surface s, const Response r) {
    vec3 base = r.matte * entering_share(s, r) + specular_albedo(r);
    return mix(vec3(1.0), base * r.under_sheen + s.sheen_color * r.table.z, r.under_coat);
}

// Always through, unless all is reflected, so that one path is free of noise. Returns the share that goes on. With
// `keeps_all`, that stands in for the reflection too.
vec3 refract_at(const Surface s, const Bsdf bsdf, vec2 pair, bool keeps_all, out vec3 l) {
    vec3 h = sample_half_vector(pair, basis_around(s.normal), bsdf.r.v, vec2(bsdf.passage_alpha));
    float reflected = passage_reflectance(s, bsdf, dot(bsdf.r.v, h));
    l = safe_normalize(reflected < 1.0 ? refract(-bsdf.r.v, h, 1.0 / bsdf.eta) : reflect(-bsdf.r.v, h));
    vec3 whole = bsdf.passage == ENTERING ? bsdf.transmitted / max(entering_share(s, bsdf.r), 0.05) : bsdf.transmitted;
    return reflected >= 1.0 ? vec3(1.0) : keeps_all ? whole : bsdf.transmitted * (1.0 - reflected);
}

// There is one for each kind of source. They take turns in the first place, since registers cannot be indexed.
void trace_shadow_rays(ShadowRay rays[3], bool is_start, uint probe, inout Found found) {
    [[dont_unroll]] for (uint kind = FROM_ENVIRONMENT; kind <= FROM_NEARBY; kind++) {
        ShadowRay ray = rays[0];
        rays = ShadowRay[](rays[1], rays[2], NO_SHADOW_RAY);
        if (max_of(ray.light) > 0.0) {
            vec3 light = ray.light * transmittance(ray.segment, ray.blockers);
            if (kind == FROM_ENVIRONMENT) {
                found.sky += is_start ? light : vec3(0.0);
                found.probe = !is_start && max_of(light) > 0.99 ? probe : found.probe;
            } else if (is_start) {
                found.emitted = light;
                found.to_emitter = pack_direction(ray.segment.direction);
            } else {
                found.light += light;
            }
        }
    }
}

// `s` is where it starts. A driver compiles a copy of a ray's code for each call, so each kind of ray has one.
Found follow(const PathStart start, Surface s) {
    Found found = Found(0, FARTHEST, vec3(0.0), 0.0, vec3(0.0), vec3(0.0), 0, NO_PROBE, vec3(0.0), 0, vec3(0.0), false);
    Contact contact = NO_CONTACT;
    contact.position = s.position;
    Segment segment = Segment(s.position, start.direction, 0.0, start.kind == AT_CAMERA ? start.end : FARTHEST);
    // Only the diffuse lobe, which carries most light, looks into corners and crevices.
    bool is_brief = start.is_sharp || (start.kind == ON_SURFACE && s.metallic > 0.5);
    vec3 throughput = vec3(1.0);
    bool is_beyond_grid = false; // The last surface, which then gets the whole sky if its ray escapes.
    float t = 0.0;
    float density = 0.0;
    float sky_share = 1.0; // Of the first segment. The start has sampled the rest.
    float emission = 0.0; // How much of it the next hit counts. The last surface has sampled the rest.
    uint surfaces = 0;    // That have scattered it, after the start.
    uint rough_surfaces = 0;
    uint medium = NO_SLOT;
    bool sees_background = HAS_MATTE && start.kind == AT_CAMERA; // Until it is reflected.
    uint spare_probe = start.own_probe; // The last that was in sight of the path.
    [[dont_unroll]] for (uint number = 0; number < MOST_SEGMENTS && !has_given_up; number++) {
        uint seed = hash(start.seed + number);
        bool is_start = number == 0;
        bool is_mirror = !is_start && (s.transmission > 0.5 || (s.metallic > 0.5 && s.roughness < ROUGHEST_MIRROR));
        if (!is_start && !is_mirror) {
            s.roughness = max(s.roughness, start.is_sharp ? 0.5 * ROUGHEST_MIRROR : SMOOTHEST_HIGHLIGHT);
            s.clearcoat_roughness = max(s.clearcoat_roughness, SMOOTHEST_HIGHLIGHT);
        }
        contact.body.ior += contact.body.ior_spread * float(start.color);
        found.is_dispersed = found.is_dispersed || contact.body.ior_spread > 0.0;
        Bsdf bsdf = prepare_bsdf(s, contact.body, -segment.direction);
        vec2 choices = sobol_pair(start.index, seed);
        bool is_before_glass = start.kind == AT_CAMERA && surfaces == 0;
        bool is_bent = start.is_sharp && bsdf.passage >= ENTERING && (is_mirror || is_before_glass);
        bool goes_straight = false;
        if (HAS_LAYERS && !is_start && !is_bent) {
            vec3 through = passing(contact, bsdf, true);
            // A pane's own reflection is left out, which spares its noise.
            bool is_sure = max_of(through) > 0.0 && (is_before_glass || (is_mirror && contact.coverage == 1.0));
            float chance = is_sure ? 1.0 : max_of(through);
            goes_straight = choices.y < chance;
            float met = contact.coverage / max(1.0 - chance, 1e-20);
            throughput *= is_before_glass ? vec3(1.0) : goes_straight ? through / chance : vec3(met);
        }
        if (is_before_glass && !is_start && !goes_straight && (!is_bent || s.roughness > ROUGHEST_REFRACTION)) {
            break;
        }

        if (goes_straight) {
            segment.start = t;
        } else {
            found.reach = surfaces == 0 && !is_start ? t : found.reach;
            surfaces += uint(!is_start);
            bool is_rough = !is_start && !is_mirror && !is_bent;
            rough_surfaces += uint(is_rough);
            bool samples_emitters = HAS_EMITTERS && is_start && start.kind != AT_CAMERA;

            // Rays wait until the surface is done with, or a GPU would have to keep it in registers through them.
            ShadowRay rays[3] = {NO_SHADOW_RAY, NO_SHADOW_RAY, NO_SHADOW_RAY};
            [[dont_unroll]] for (uint kind = FROM_SUNS; kind <= FROM_NEARBY; kind++) {
                rays[FROM_SUNS] = rays[FROM_NEARBY];
                rays[FROM_NEARBY] = NO_SHADOW_RAY;
                if (has_source(kind) && (is_rough || (samples_emitters && kind == FROM_NEARBY))) {
                    LightSample it;
                    vec3 light = pick_light(kind, is_start, start, s, bsdf, seed + kind, it);
                    Segment way = shadow_segment(it, ray_origin(contact, s, bsdf.r.v, t, it.direction));
                    rays[FROM_NEARBY] = ShadowRay(way, it.blockers | CROSSES_SOLIDS | TINTS, throughput * light);
                }
            }

            vec3 place = place_in_grid(s.position);
            bool is_in_grid = HAS_PROBES && depth_in_grid(place) > -1.0;
            bool is_last = rough_surfaces == MOST_ROUGH_SURFACES;
            bool is_in_corner = t < CORNER * probe_grid.spacing && rough_surfaces == 1 && start.kind == ON_SURFACE
                             && !is_brief;
            // After the start, the environment's turn goes to a probe, which has only the light on one side.
            uint probe = NO_PROBE;
            if (HAS_ENVIRONMENT && is_start && start.samples_sky) {
                LightSample it;
                vec3 light = pick_sky(start, s, bsdf, ~seed, it);
                Segment way = shadow_segment(it, ray_origin(contact, s, bsdf.r.v, t, it.direction));
                rays[FROM_ENVIRONMENT] = ShadowRay(way, it.blockers | CROSSES_SOLIDS, light);
                found.open += luminance(light);
            } else if (is_rough && is_in_grid && !is_in_corner && (s.diffuse_transmission == 0.0 || is_last)) {
                probe = pick_probe(place, s.geometric_normal, start.kind != IN_PROBE, choices.x);
                vec3 origin = ray_origin(contact, s, bsdf.r.v, t, s.geometric_normal);
                Segment way = segment_to(probe_position(probe), origin);
                rays[FROM_ENVIRONMENT] = ShadowRay(way, ANY_INSTANCE, vec3(probe != NO_PROBE));
            }
            found.probe_weight = throughput * albedo_of(s, bsdf.r);
            found.probe_normal = pack_direction(s.normal);
            found.light += HAS_PROBES || !is_rough ? vec3(0.0) : found.probe_weight * diffuse_sky(s.normal);

            vec2 pair = sobol_pair(start.index, seed);
            pair.x *= start.is_sharp && !is_rough ? SHARP_LOBE_CORE * step(ROUGHEST_POLISH, s.roughness) : 1.0;
            vec3 l = -bsdf.r.v;
            if (HAS_LAYERS && is_bent) {
                // Raster has the reflection of the first face, and the background shows in none.
                throughput *= refract_at(s, bsdf, pair, !is_before_glass && !sees_background, l);
                bool is_inside = contact.body.is_viewer_inside != (dot(s.geometric_normal, l) < 0.0);
                medium = is_inside ? contact.material.number : NO_SLOT;
            } else if (!is_start || start.kind == ON_SURFACE) {
                l = sample_bsdf(s, bsdf, choices.x, pair);
                density = bsdf_density(s, bsdf, l);
                throughput *= density > 0.0 ? bsdf_value(s, bsdf, l, false) / density : vec3(0.0);
            }
            if (is_start) {
                found.direction = pack_direction(l);
                if (HAS_ENVIRONMENT && start.samples_sky) {
                    sky_share = power_heuristic(density, environment_density(panorama_uv(l, sources.turn)));
                }
                found.open += sky_share * luminance(throughput * sky_towards(l));
            }
            sees_background = sees_background && (is_start || (is_bent && dot(s.geometric_normal, l) < 0.0));
            is_beyond_grid = is_rough && !is_in_grid;
            emission = float(!is_rough && (!is_start || start.kind == ON_SURFACE));
            segment = Segment(ray_origin(contact, s, bsdf.r.v, t, l), l, 0.0, is_start ? segment.end : FARTHEST);

            trace_shadow_rays(rays, is_start, probe, found);
            if (is_rough) {
                // A probe's own ray has proved that it is in sight.
                bool is_near_own = surfaces == 1 && t < PROBE_REACH * probe_grid.spacing;
                found.probe = found.probe == NO_PROBE && (is_near_own || is_last) ? spare_probe : found.probe;
                if (!HAS_PROBES || is_last || (found.probe != NO_PROBE && (is_brief || rough_surfaces > 1))) {
                    break;
                }
            }
            segment.end = found.probe != NO_PROBE ? CREVICE * probe_grid.spacing : segment.end;
            if (max_of(throughput) <= 0.0) {
                break;
            }
        }

        bool is_from_camera = start.kind == AT_CAMERA && surfaces == 0;
        t = trace_nearest(segment, ANY_INSTANCE | (is_from_camera ? CULLS_BACKS : 0), contact, s);
        if (found.probe != NO_PROBE) {
            if (t < 0.0) {
                break;
            }
            spare_probe = found.probe;
            found.probe = NO_PROBE;
            segment.end = FARTHEST;
        }
        vec3 of_area_light;
        Segment travelled = Segment(segment.origin, segment.direction, segment.start, t < 0.0 ? FARTHEST : t);
        bool is_image = start.is_sharp && rough_surfaces == 0 && surfaces > 0;
        if (HAS_AREAS && is_image && sees_area_light(travelled, of_area_light)) {
            found.light += throughput * of_area_light;
            break;
        }
        if (sees_background && surfaces > 0 && (t < 0.0 || HAS(contact.material, CATCHER))) {
            found.background = throughput;
            break;
        }
        if (t < 0.0) {
            bool sees_panorama = HAS_ENVIRONMENT && is_image;
            vec3 sky = sees_panorama  ? environment_at(panorama_uv(segment.direction, sources.turn))
                     : is_beyond_grid ? diffuse_sky(unpack_direction(found.probe_normal))
                                      : sky_towards(segment.direction);
            sky *= has_given_up ? vec3(0.0) : throughput;
            found.sky += surfaces == 0 ? sky * sky_share : vec3(0.0);
            found.light += surfaces == 0 ? vec3(0.0) : sky;
            break;
        }
        s.position = contact.position;
        if (HAS_LAYERS && (FEATURES & (TRANSMISSION | GLASS)) != 0 && !is_from_camera) {
            uint around = contact.body.is_viewer_inside ? contact.material.number : medium;
            throughput *= around == NO_SLOT ? vec3(1.0) : exp(-material_rows[around].absorption * (t - segment.start));
        }
        if (max_of(contact.emitted) > 0.0 && !is_from_camera) {
            float cosine = -dot(s.geometric_normal, segment.direction);
            float sampled = emitter_density(contact, segment.origin, cosine, t);
            // No surface samples what is unlit or baked.
            float share = sampled == 0.0 ? 1.0 : emission * (surfaces == 0 ? power_heuristic(density, sampled) : 1.0);
            found.light += throughput * contact.emitted * contact.coverage * share;
        }
        if (HAS(contact.material, UNLIT) && contact.coverage == 1.0) {
            found.reach = surfaces == 0 && !is_from_camera ? t : found.reach;
            break;
        }
        s.base_color = HAS(contact.material, UNLIT) ? vec3(0.0) : s.base_color;
    }
    return found;
}

#endif
