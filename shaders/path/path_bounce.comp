// Takes each path of a queue some segments further, and queues those that go on. Light is sampled both from its sources
// and through the BSDF, and weighted by the power heuristic (Veach and Guibas, "Optimally Combining Sampling
// Techniques for Monte Carlo Rendering", 1995).
#version 460
#extension GL_EXT_control_flow_attributes : require

#include "path/sources.glsl"

#include "lib/sobol.glsl"
#include "path/wave.glsl"

layout(local_size_x = 64) in;

// With a matte, one picture has the light over black. Another, from the same paths, has the share of the background.
layout(constant_id = 4) const bool HAS_MATTE = false;
layout(constant_id = 5) const bool IS_MATTE = false;

// Russian roulette starts after this many bounces, and ends no path that carries more than this.
const uint SURE_BOUNCES = 2;
const float SURE_THROUGHPUT = 0.25;
const float MATTE_SURVIVAL = 0.7; // There the throughput has the unit of the light in it.

// A layer that could reflect keeps at least this share of the paths for that.
const float LEAST_SCATTERED = 0.1;

// Among many sources: most at the first surface.
const uint FIRST_CANDIDATES = 8;
const uint LATER_CANDIDATES = 2;

// An invocation that has taken this many steps leaves the rest to the next round.
const uint STEPS_PER_ROUND = 2000;

const bool CAN_HIT_LIGHT =
    HAS_MATTE || HAS_ENVIRONMENT || HAS_EMITTERS || (FEATURES & (UNLIT | BAKED_LIGHT) | SURFACE_SNIPPETS) != 0;

const uint ONE_SEGMENT = 0x10000;
const uint TURNED = 0x20000000; // It has been reflected, so it sees the environment and not the background.
const uint CAUGHT = 0x40000000; // In a matte, it has left the ground, and its light counts against the shadow there.
const uint LEFT_BAKED = 0x80000000;

layout(push_constant) uniform Round {
    PathWave wave;
    uint queue;
    uint segment_count;
    uint most_bounces;
    float brightest_bounce; // After exposure; 0 is no limit.
};

uint bounces_of(const Path path) {
    return path.counts % ONE_SEGMENT;
}

bool sees_background(const Path path) {
    return HAS_MATTE && (path.counts & (TURNED | CAUGHT)) == 0;
}

// For light that has met `surfaces` on its way to the camera.
void add_light(inout Path path, vec3 radiance, uint surfaces) {
    if (IS_MATTE) {
        path.radiance += (path.counts & CAUGHT) != 0 ? luminance(path.throughput * radiance) : 0.0;
        return;
    }
    vec3 light = path.throughput * radiance * view.radiance_scale;
    bool is_limited = brightest_bounce > 0.0 && surfaces > 1 && max_of(light) > brightest_bounce;
    path.radiance += is_limited ? light * (brightest_bounce / max_of(light)) : light;
}

vec3 escaping(const Path path) {
    if (bounces_of(path) == 0 && HAS_BACKDROP) {
        return backdrop_towards(path.direction);
    }
    if (!HAS_ENVIRONMENT) {
        return vec3(0.0);
    }
    vec2 uv = panorama_uv(path.direction, sources.turn);
    return environment_at(uv) * (bounces_of(path) == 0 ? 1.0 : power_heuristic(path.density, environment_density(uv)));
}

vec3 emitted(const Path path, const Contact contact, const Surface s, float t) {
    // A lightmap has the light of other baked surfaces already.
    bool is_counted = HAS(contact.material, BAKED_LIGHT) && (path.counts & LEFT_BAKED) != 0;
    vec3 radiance = is_counted ? vec3(0.0) : contact.emitted * contact.coverage;
    if (HAS_EMITTERS && bounces_of(path) > 0 && max_of(radiance) > 0.0) {
        float cosine = -dot(s.geometric_normal, path.direction);
        radiance *= power_heuristic(path.density, emitter_density(contact, path.origin, cosine, t));
    }
    return radiance;
}

// What one of some candidates would bring without its shadow, over its chance. It is chosen by that light (Talbot et
// al., "Importance Resampling for Global Illumination", 2005).
vec3 resample(uint kind, uint candidates, vec3 position, const Surface s, const Bsdf bsdf, inout PathName name,
              out LightSample chosen) {
    chosen = NO_LIGHT;
    vec3 hue = vec3(0.0);
    float sum = 0.0;
    for (uint candidate = 0; candidate < candidates; candidate++) {
        uint seed = name.seed;
        uint index = name.sub_frame * candidates + candidate;
        vec2 choices = sobol_pair(index, seed);
        LightSample it = sample_source(kind, position, choices, sobol_pair(index, seed));
        bool is_punctual = it.density == 0.0;
        vec3 light = it.arriving * bsdf_value(s, bsdf, it.direction, is_punctual);
        light *= is_punctual ? 1.0 : power_heuristic(it.density, bsdf_density(s, bsdf, it.direction));
        float weight = max_of(light);
        seed += index;
        if (weight > 0.0) {
            sum += weight;
            if (random(seed) * sum <= weight) {
                chosen = it;
                hue = light / weight;
            }
        }
    }
    name.seed = hash(~name.seed);
    return hue * sum / float(candidates);
}

// The other half of the weights that `resample` gives to points on area lights.
vec3 find_area_light(vec3 position, const Surface s, const Bsdf bsdf, inout PathName name, out LightSample found) {
    float choice = sobol_pair(name.sub_frame, name.seed).x;
    vec3 l = sample_bsdf(s, bsdf, choice, sobol_pair(name.sub_frame, name.seed));
    found = area_light_along(position, l, name.seed + name.sub_frame);
    float density = max_of(found.arriving) > 0.0 ? bsdf_density(s, bsdf, l) : 0.0;
    float weight = density > 0.0 ? power_heuristic(density, found.density) / density : 0.0;
    return weight > 0.0 ? found.arriving * bsdf_value(s, bsdf, l, false) * weight : vec3(0.0);
}

bool goes_through(const Surface s, vec3 l) {
    return s.transmission > 0.0 && dot(s.geometric_normal, l) < 0.0;
}

// The ground shows all of the background, less the light that it lacks over the light that it would have. Where nothing
// is in the way, each sample then adds exactly 0, so the matte has no noise there.
void start_catching(inout Path path, inout Surface s) {
    vec3 open = diffuse_sky(s.normal);
    for (uint light = 0; light < counts.all; light++) {
        vec3 l;
        vec3 amount = light < shadowed_end() ? arriving(light, s.position, l)
                                             : lights[light].intensity * falloff(light, s.position, l);
        open += amount * saturate(dot(s.normal, l)) / PI;
    }
    path.radiance += path.throughput;
    path.throughput *= luminance(open) > 0.0 ? 1.0 / luminance(open) : 0.0;
    path.counts |= CAUGHT;
    s = plain_surface(s.position, s.normal);
    s.dielectric_f0 = vec3(0.0);
    s.dielectric_f90 = 0.0;
}

// On a catcher it is what shadows take away, below 0.
vec3 direct_light(const Path path, const Contact contact, const Surface s, const Bsdf bsdf, float t, bool is_catcher,
                  inout PathName name) {
    uint bounces = bounces_of(path);
    vec3 sum = vec3(0.0);
    uint last_kind = has_source(FROM_AREAS)  ? FROM_AREAS
                   : has_source(FROM_NEARBY) ? FROM_NEARBY
                   : has_source(FROM_SUNS)   ? FROM_SUNS
                                             : FROM_ENVIRONMENT;
    [[dont_unroll]] for (uint kind = FROM_ENVIRONMENT; kind <= last_kind; kind++) {
        if (!has_source(kind)) {
            continue;
        }
        bool has_many = kind == FROM_NEARBY && nearby_count >= MANY_SOURCES;
        uint candidates = !has_many ? 1 : bounces == 0 ? FIRST_CANDIDATES : LATER_CANDIDATES;
        LightSample it;
        vec3 light = HAS_AREAS && kind == FROM_AREAS ? find_area_light(contact.position, s, bsdf, name, it)
                                                     : resample(kind, candidates, contact.position, s, bsdf, name, it);
        bool is_background = kind == FROM_ENVIRONMENT && sees_background(path) && goes_through(s, it.direction);
        if (max_of(light) > 0.0 && !is_background) {
            Segment segment = shadow_segment(it, ray_origin(contact, s, bsdf.r.v, t, it.direction));
            sum += light * (transmittance(segment, it.blockers) - float(is_catcher && it.end >= 0.0));
        }
    }
    return sum;
}

// Returns whether the path goes on.
bool scatter(inout Path path, const Contact contact, const Surface s, const Bsdf bsdf, float t, vec2 choices,
             vec2 pair) {
    vec3 l = sample_bsdf(s, bsdf, choices.x, pair);
    path.density = bsdf_density(s, bsdf, l);
    path.throughput *= path.density > 0.0 ? bsdf_value(s, bsdf, l, false) / path.density : vec3(0.0);
    path.origin = ray_origin(contact, s, bsdf.r.v, t, l);
    path.direction = l;
    path.start = 0.0;
    path.counts = (path.counts + 1) & ~LEFT_BAKED | (HAS(contact.material, BAKED_LIGHT) ? LEFT_BAKED : 0);
    path.counts |= HAS_MATTE && !goes_through(s, l) ? TURNED : 0;
    if (IS_MATTE && (path.counts & (TURNED | CAUGHT)) == TURNED) {
        return false;
    }
    if (contact.body.is_solid) {
        bool ends_inside = contact.body.is_viewer_inside != (dot(s.geometric_normal, l) < 0.0);
        bool has_crossed = ends_inside != contact.body.is_viewer_inside;
        path.medium = ends_inside ? contact.material.number : has_crossed ? IN_AIR : path.medium;
    }
    float survival = bounces_of(path) <= SURE_BOUNCES ? 1.0
                   : IS_MATTE && !sees_background(path) ? MATTE_SURVIVAL
                                                        : saturate(max_of(path.throughput) / SURE_THROUGHPUT);
    path.throughput /= max(survival, 1e-20);
    return choices.y < survival && max_of(path.throughput) > 0.0 && (bounces_of(path) <= most_bounces || CAN_HIT_LIGHT);
}

// A path goes on in one colour from the first solid that parts them.
void disperse(inout Path path, inout Body body, float choice) {
    float total = dot(path.throughput, vec3(1.0));
    int channel = int(choice * total >= path.throughput.r) + int(choice * total >= total - path.throughput.b);
    path.throughput = total * vec3(equal(ivec3(channel), ivec3(0, 1, 2)));
    body.ior += body.ior_spread * float(channel - 1);
}

// One segment. Returns whether the path goes on.
bool advance(inout Path path, PathName name) {
    path.counts += ONE_SEGMENT;
    name.seed ^= hash(path.counts / ONE_SEGMENT);
    uint bounces = bounces_of(path);
    Contact contact;
    Surface s;
    Segment segment = Segment(path.origin, path.direction, path.start, FARTHEST);
    float t = trace_nearest(segment, ANY_INSTANCE | (bounces == 0 ? CULLS_BACKS : 0), contact, s);
    segment.end = t < 0.0 ? FARTHEST : t;
    vec3 of_area_light;
    if (HAS_AREAS && bounces == 0 && sees_area_light(segment, of_area_light)) {
        add_light(path, of_area_light, bounces);
        return false;
    }
    bool is_past_far_plane = bounces == 0 && t >= 0.0 && depth_of(contact.position) < 0.0;
    if (t < 0.0 || is_past_far_plane) {
        path.radiance += IS_MATTE && sees_background(path) ? path.throughput : vec3(0.0);
        add_light(path, has_given_up || sees_background(path) ? vec3(0.0) : escaping(path), bounces);
        return false;
    }
    bool is_catcher = sees_background(path) && HAS(contact.material, CATCHER);
    if (is_catcher && !IS_MATTE) {
        return false;
    }
    if (IS_MATTE && is_catcher) {
        start_catching(path, s);
    }
    uint medium = contact.body.is_viewer_inside ? contact.material.number : path.medium;
    if ((FEATURES & (TRANSMISSION | GLASS)) != 0 && medium != IN_AIR) {
        path.throughput *= exp(-material_rows[medium].absorption * (t - path.start));
    }
    add_light(path, emitted(path, contact, s, t), bounces);

    if (HAS(contact.material, DISPERSION)) {
        disperse(path, contact.body, sobol_pair(name.sub_frame, name.seed).x);
    }
    Bsdf bsdf = prepare_bsdf(s, contact.body, -path.direction);
    bool scatters = bounces <= most_bounces && !HAS(contact.material, UNLIT);
    if (HAS_LAYERS) {
        // Going straight on is no bounce: shadow rays do it too, so the weights of the last surface still hold.
        vec3 through = passing(contact, bsdf, false);
        float chance = scatters ? min(max_of(through), 1.0 - LEAST_SCATTERED * contact.coverage) : 1.0;
        if (max_of(through) > 0.0 && sobol_pair(name.sub_frame, name.seed).x < chance) {
            path.throughput *= through / chance;
            path.start = t;
            return true;
        }
        path.throughput *= contact.coverage / max(1.0 - chance, 1e-20);
    }
    if (!scatters) {
        return false;
    }
    if (!IS_MATTE || !sees_background(path)) {
        add_light(path, direct_light(path, contact, s, bsdf, t, IS_MATTE && is_catcher, name), bounces + 1);
    }
    vec2 choices = sobol_pair(name.sub_frame, name.seed);
    bool goes_on = scatter(path, contact, s, bsdf, t, choices, sobol_pair(name.sub_frame, name.seed));
    if (IS_MATTE && is_catcher && goes_on) {
        // It gets this back if it escapes.
        add_light(path, -escaping(path), bounces);
    }
    return goes_on;
}

void main() {
    if (gl_GlobalInvocationID.x >= queues.lengths[queue]) {
        return;
    }
    uint index = queues.entries[queue * wave.path_count + gl_GlobalInvocationID.x];
    Path path = paths[index];
    PathName name = name_of(wave, index);
    bool goes_on = max_of(path.throughput) > 0.0;
    for (uint segment = 0; goes_on && segment < segment_count && ray_steps < STEPS_PER_ROUND; segment++) {
        goes_on = advance(path, name) && !has_given_up;
    }
    if (goes_on) {
        paths[index] = path;
        queues.entries[(1 - queue) * wave.path_count + atomicAdd(queues.lengths[1 - queue], 1)] = index;
    } else {
        paths[index].radiance = path.radiance;
    }
    if (has_given_up) {
        atomicAdd(queues.given_up, 1);
    }
}
