// Where a path's light comes from: the environment, directional lights, and the rest. A surface samples each kind with
// a shadow ray of its own, so that a sun which never gets into a room takes no samples from the lamps in it.
#ifndef SOURCES_GLSL
#define SOURCES_GLSL

#include "lib/trace.glsl"

#include "lib/directions.glsl"
#include "lib/light_shape.glsl"
#include "path/light_tree.glsl"

layout(constant_id = 0) const bool HAS_SUNS = false;
layout(constant_id = 1) const bool HAS_LAMPS = false;
layout(constant_id = 2) const bool HAS_EMITTERS = false;
layout(constant_id = 3) const bool HAS_BACKDROP = false;

const uint FROM_ENVIRONMENT = 0;
const uint FROM_SUNS = 1;
const uint FROM_NEARBY = 2;
const uint FROM_AREAS = 3; // Through the BSDF. They are in no BVH, so a path cannot hit them.

layout(set = 0, binding = 6) uniform PathSources {
    uvec2 cells; // Of the panorama's grid. Its rows come first in `running_sums`, and then the list of rows.
    float intensity;
    float turn;
    uint nearby_count; // Their tree comes first.
    uint first_sun_node;
    uint sun_count;
    uint first_area_node; // A plain list of the area lights comes last. Those that the camera sees lead it.
    uint area_count;
    uint visible_area_count;
} sources;

// Read before any loop, as `eye_from_anchor` is.
uint nearby_count = sources.nearby_count;
uvec3 area_list = uvec3(sources.first_area_node, sources.area_count, sources.visible_area_count);

layout(set = 0, binding = 7) uniform sampler2D panorama;
// What the camera sees where it is not the panorama: the sun's disc, sharp clouds, or black.
layout(set = 0, binding = 8) uniform sampler2D backdrop;

struct LightSample {
    vec3 direction;
    vec3 arriving; // Over the density.
    float density; // Per steradian; 0 for a punctual light, which no path can hit.
    vec3 aim;      // Of the shadow ray.
    float end;
    uint blockers; // What casts no shadow, such as the bulb around a lamp, still blocks the light that paths can hit.
};

const LightSample NO_LIGHT = LightSample(vec3(0.0, 1.0, 0.0), vec3(0.0), 0.0, vec3(0.0), 0.0, ANY_INSTANCE);

// Among so many lamps and emitters, a surface tries several for its one shadow ray.
const uint MANY_SOURCES = 8;

float power_heuristic(float own, float other) {
    return other > 0.0 ? 1.0 / (1.0 + square(other / max(own, 1e-30))) : 1.0;
}

vec3 environment_at(vec2 uv) {
    return textureLod(panorama, uv, 0.0).rgb * sources.intensity;
}

// Per steradian. It is bilinear between the cells, as the radiance is, so a sun of a few texels gives no noise.
float environment_density(vec2 uv) {
    uvec2 size = sources.cells;
    vec2 place = vec2(fract(uv.x), uv.y) * vec2(size) + 0.5;
    uvec2 columns = (uint(place.x) + uvec2(size.x - 1, 0)) % size.x;
    uvec2 rows = (clamp(uint(place.y) + uvec2(0, 1), 1, size.y) - 1) * size.x;
    vec2 weights = mix(vec2(weight_in(rows.x, columns.x), weight_in(rows.y, columns.x)),
                       vec2(weight_in(rows.x, columns.y), weight_in(rows.y, columns.y)), fract(place.x));
    float chance = mix(weights.x, weights.y, fract(place.y)) / max(running_sums[(size.x + 1) * size.y - 1], 1e-30);
    return chance * float(size.x * size.y) / (PI * TAU * max(sin(PI * uv.y), 1e-6));
}

LightSample sample_environment(vec2 pair) {
    uvec2 size = sources.cells;
    float chance;
    uint row = pick_from(size.x * size.y, size.y, pair.y, chance);
    uint column = pick_from(size.x * row, size.x, pair.x, chance);
    vec2 tent = sign(pair - 0.5) * (1.0 - sqrt(1.0 - abs(2.0 * pair - 1.0)));
    vec2 uv = (vec2(column, row) + 0.5 + tent) / vec2(size);
    // What is past a pole folds back.
    uv.y = 1.0 - abs(1.0 - abs(uv.y));
    float density = environment_density(uv);
    vec3 direction = panorama_direction(uv - vec2(sources.turn, 0.0));
    vec3 arriving = density > 0.0 ? environment_at(uv) / density : vec3(0.0);
    return LightSample(direction, arriving, density, direction, FARTHEST, ANY_INSTANCE);
}

vec3 backdrop_towards(vec3 direction) {
    vec4 clip = view.clip_from_world * vec4(direction, 0.0);
    return textureLod(backdrop, 0.5 * clip.xy / max(clip.w, 1e-6) + 0.5, 0.0).rgb / view.radiance_scale;
}

// Per steradian, for a triangle that has been picked.
float triangle_density(float area, float cosine, float away) {
    return square(away) / max(area * cosine, 1e-30);
}

// With which `sample_source` finds that point from `origin`.
float emitter_density(const Contact contact, vec3 origin, float cosine, float away) {
    uint leaf = HAS_EMITTERS ? emitter_leaves[contact.slot] : NO_EMITTER;
    float chance = 0.0;
    uint node = leaf == NO_EMITTER ? 0 : walk_light_tree(0, nearby_count, origin, leaf, 0.0, chance);
    if (chance > 0.0) {
        chance *= chance_in(light_nodes[node].first_area, light_nodes[node].triangle_count, contact.triangle);
    }
    return chance > 0.0 ? chance * triangle_density(contact.area, cosine, away) : 0.0;
}

LightSample sample_emitter(uint node, float chance, vec3 position, float choice, vec2 pair) {
    float triangle_chance;
    uint slot = light_nodes[node].source;
    uint triangle = pick_from(light_nodes[node].first_area, light_nodes[node].triangle_count, choice, triangle_chance);
    vec2 barycentrics = sqrt(pair.x) * vec2(1.0 - pair.y, pair.y);
    vec3 point = corners_of(slot, triangle) * vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    vec3 direction = safe_normalize(point - position);
    Surface s;
    Contact contact = contact_at(slot, triangle, barycentrics, direction, s);
    float away = distance(point, position);
    float cosine = -dot(s.geometric_normal, direction);
    float density = chance * triangle_chance * triangle_density(contact.area, cosine, away);
    // It stops short of the emitter by what rounding may cost at either end.
    float margin = contact.clearance + 4.0 * ROUNDING * (away + max_of(abs(position)));
    vec3 arriving = density > 0.0 ? contact.emitted * contact.coverage / density : vec3(0.0);
    return LightSample(direction, arriving, density, point + s.geometric_normal * margin, -1.0, ANY_INSTANCE);
}

// Of the points on one light, whatever its chance. Both ways of finding them weigh by that.
float face_density(const Face face, float away) {
    return triangle_density(area_of(face), height_over(face) / away, away);
}

LightSample sample_light(uint light, float chance, vec3 position, vec2 pair) {
    LightSample it = NO_LIGHT;
    it.arriving = arriving_from_any(light, position, it.direction) / chance;
    it.end = FARTHEST;
    it.aim = towards_light(light, position, sqrt(pair.x) * on_circle(pair.y), it.end);
    it.blockers = SHADOW_CASTER;
    if (is_area(light)) {
        Face face = face_of(light, position);
        it.direction = it.aim;
        it.density = face_density(face, it.end);
        it.arriving = radiance_at(light, position) / (it.density * chance);
        it = height_over(face) > 0.0 ? it : NO_LIGHT;
    }
    return it;
}

// One of the area lights along a direction, which does not hide the others. It arrives over its chance alone.
LightSample area_light_along(vec3 position, vec3 direction, uint seed) {
    LightSample it = NO_LIGHT;
    float found = 0.0;
    for (uint index = 0; index < area_list.y; index++) {
        uint light = light_nodes[area_list.x + index].source;
        Face face = face_of(light, position);
        float t = distance_along(face, direction);
        if (t > 0.0 && random(seed) * ++found < 1.0) {
            vec3 radiance = radiance_at(light, position);
            it = LightSample(direction, radiance, face_density(face, t), direction, t * (1.0 - FLUSH), SHADOW_CASTER);
        }
    }
    it.arriving *= found;
    return it;
}

// The nearest that the camera sees on a segment, if any.
bool sees_area_light(Segment segment, out vec3 radiance) {
    bool is_seen = false;
    radiance = vec3(0.0);
    for (uint index = 0; index < area_list.z; index++) {
        uint light = light_nodes[area_list.x + index].source;
        float t = distance_along(face_of(light, segment.origin), segment.direction) * (1.0 - FLUSH);
        if (t > segment.start && t < segment.end) {
            segment.end = t;
            radiance = radiance_of(light);
            is_seen = true;
        }
    }
    return is_seen;
}

// `choices` pick a light and one of its triangles, and `pair` a point.
LightSample sample_tree(uint kind, vec3 position, vec2 choices, vec2 pair) {
    float chance;
    uvec2 tree = kind == FROM_SUNS ? uvec2(sources.first_sun_node, sources.sun_count) : uvec2(0, nearby_count);
    uint node = walk_light_tree(tree.x, tree.y, position, NO_EMITTER, choices.x, chance);
    LightSample it = NO_LIGHT;
    if (chance > 0.0 && HAS_EMITTERS && light_nodes[node].triangle_count > 0) {
        it = sample_emitter(node, chance, position, choices.y, pair);
    } else if (chance > 0.0 && (HAS_SUNS || HAS_LAMPS)) {
        it = sample_light(light_nodes[node].source, chance, position, pair);
    }
    return it;
}

LightSample sample_source(uint kind, vec3 position, vec2 choices, vec2 pair) {
    return HAS_ENVIRONMENT && kind == FROM_ENVIRONMENT ? sample_environment(pair)
                                                       : sample_tree(kind, position, choices, pair);
}

bool has_source(uint kind) {
    return kind == FROM_ENVIRONMENT ? HAS_ENVIRONMENT
         : kind == FROM_SUNS        ? HAS_SUNS
         : kind == FROM_NEARBY      ? HAS_LAMPS || HAS_EMITTERS
                                    : HAS_AREAS;
}

Segment segment_to(vec3 point, vec3 origin) {
    return Segment(origin, safe_normalize(point - origin), 0.0, distance(point, origin));
}

// An emitter's `aim` is a point, and a light's is a direction.
Segment shadow_segment(const LightSample it, vec3 origin) {
    return it.end < 0.0 ? segment_to(it.aim, origin) : Segment(origin, it.aim, 0.0, it.end);
}

#endif
