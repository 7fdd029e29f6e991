// The nearest surface along a segment, or how much light gets along it. Include it before the headers of materials.
// A layer's surface() runs between walks, not in them, which keeps the walk small and the layers in order.
#ifndef TRACE_GLSL
#define TRACE_GLSL

#ifdef HAS_RAY_QUERIES
#extension GL_EXT_ray_query : require
#endif

#define SEES_THINNED_INSTANCES
#include "lib/hit_from_triangle.glsl"

#include "lib/bsdf_sampling.glsl"
#include "lib/ray_scene.glsl"
#include "lib/surface.glsl"

#ifdef HAS_RAY_QUERIES
#include "lib/intersect_query.glsl"
#else
#include "lib/intersect_bvh.glsl"
#endif

// What rounding may add up to between a triangle as it is shaded and as it is traced, as a share of the numbers in it.
const float ROUNDING = 5e-7;
const float WORST_CONDITION = 1000.0;

// A ray that has crossed this many is blocked.
const uint MOST_LAYERS = 256;

// A point on a triangle, as rays leave it.
struct Contact {
    uint slot;
    uint triangle;
    float area;
    vec3 position;
    float clearance; // A ray that starts this far off the plane cannot hit it.
    Material material;
    float coverage;  // The share of the rays there that meet it at all.
    vec3 emitted;    // Towards the viewer, without the coverage.
    Body body;
};

const Contact NO_CONTACT =
    Contact(0, 0, 0.0, vec3(0.0), 0.0, Material(0, 0, 0), 1.0, vec3(0.0), Body(1.5, false, false, 0.0));

// Grows with each coordinate that counts along the normal, so a level floor of any size needs next to none.
float clearance_of(const Triangle triangle, vec3 position, vec3 normal) {
    mat3 c = triangle.corners;
    vec3 edges = vec3(distance(c[0], c[1]), distance(c[1], c[2]), distance(c[2], c[0]));
    float condition = edges.x * edges.y * edges.z / max(max_of(edges) * length(area_normal(c)), 1e-36);
    vec3 magnitude = triangle.magnitude + abs(position) + abs(eye_from_anchor);
    // A driver finds the distance from the corners' own, however level they lie.
    float extent = USES_RAY_QUERIES ? max_of(edges) : 0.0;
    return ROUNDING * (clamp(condition, 1.0, WORST_CONDITION) * dot(abs(normal), magnitude) + extent) + 1e-12;
}

// Phong's model, `glass` and `film` become their nearest physical materials.
Body make_physical(const Hit hit, inout Surface s) {
    Material m = hit.material;
    s.shininess = 0.0;
    if (HAS(m, GLASS | FILM)) {
        s.transmission = 1.0;
        s.metallic = 0.0;
        s.roughness = HAS(m, FILM) ? 0.0 : s.roughness;
    }
    bool is_solid = HAS(m, GLASS) || (HAS(m, TRANSMISSION) && !HAS(m, FILM) && PARAMETER(m, thickness) > 0.0);
    float ior = HAS(m, TRANSMISSION | GLASS | FILM) ? PARAMETER(m, ior) : 1.5;
    return Body(ior, is_solid, is_solid && !hit.is_front, ior_spread(m));
}

// What a ray along `direction` finds at that point.
Contact contact_at(uint slot, uint number, vec2 barycentrics, vec3 direction, out Surface s) {
    Triangle triangle;
    Ray ray = Ray(vec3(0.0), direction, mat2x3(basis_around(direction)) * ray_scene.footprint, mat2x3(0.0));
    Hit hit = triangle_hit(slot, number, barycentrics, ray, triangle);
    Material m = hit.material;
    s = surface(hit);
    if (HAS(m, BAKED_LIGHT)) {
        s.emissive += s.base_color * linear_from_srgb(READ_MAP(hit, MAP_OCCLUSION).rgb);
    }
    float coverage = is_hole(m, s) ? 0.0 : HAS(m, BLENDED | DITHERED) ? s.alpha : 1.0;
    return Contact(slot, number, 0.5 * length(area_normal(triangle.corners)), hit.position,
                   clearance_of(triangle, hit.position, hit.geometric_normal), m, coverage,
                   hit.is_front || HAS(m, DOUBLE_SIDED) ? s.emissive : vec3(0.0), make_physical(hit, s));
}

// Returns how far along the segment the nearest surface lies that is no hole, or -1. Every way out sets both results,
// or a compiler keeps the last ones in registers through the walk.
float trace_nearest(Segment segment, uint flags, out Contact contact, out Surface s) {
    for (uint layer = 1;; layer++) {
        Intersection found = intersect(segment, flags);
        if (!found.is_found) {
            contact = NO_CONTACT;
            s = plain_surface(vec3(0.0), vec3(0.0));
            return -1.0;
        }
        contact = contact_at(found.slot, found.triangle, found.barycentrics, segment.direction, s);
        // Barycentrics are coarse on a huge triangle. The ray says where in the plane, and they say where that is.
        vec3 on_ray = segment.origin + segment.direction * found.t;
        contact.position = on_ray - s.geometric_normal * dot(on_ray - contact.position, s.geometric_normal);
        if (!HAS_LAYERS || !found.is_layer || contact.coverage > 0.0 || layer == MOST_LAYERS) {
            return found.t;
        }
        segment.start = found.t;
    }
}

// Where a ray starts that goes on along `l`, after one that came from `v` over a distance of `t`. It backs away along
// that one, or in a corner it could start behind the next wall.
vec3 ray_origin(const Contact contact, const Surface s, vec3 v, float t, vec3 l) {
    float slip = 4.0 * ROUNDING * (t + max_of(abs(contact.position) + abs(eye_from_anchor)));
    vec3 lift = s.geometric_normal * contact.clearance;
    return contact.position + (dot(s.geometric_normal, l) > 0.0 ? lift + v * min(slip, 0.5 * t) : -lift);
}

// The share of light that a surface lets go straight on.
vec3 passing(const Contact contact, const Bsdf bsdf, bool crosses_solids) {
    bool is_crossed = crosses_solids || bsdf.passage == STRAIGHT;
    return mix(vec3(1.0), is_crossed ? bsdf.transmitted : vec3(0.0), contact.coverage);
}

vec3 transmittance(Segment segment, uint flags) {
    vec3 share = vec3(1.0);
    for (uint layer = 0; layer < (HAS_LAYERS ? MOST_LAYERS : 1) && max_of(share) > 0.0; layer++) {
        Intersection found = intersect(segment, flags | STOPS_AT_OPAQUE);
        if (!HAS_LAYERS || !found.is_layer) {
            share = found.is_found || has_given_up ? vec3(0.0) : share;
            break;
        }
        Surface s;
        Contact contact = contact_at(found.slot, found.triangle, found.barycentrics, segment.direction, s);
        share *= passing(contact, prepare_bsdf(s, contact.body, -segment.direction), (flags & CROSSES_SOLIDS) != 0);
        if ((flags & TINTS) != 0 && contact.coverage > 0.0) {
            float way_inside = contact.body.is_viewer_inside ? found.t - segment.start : 0.0;
            share *= exp(-FACTOR(contact.material, absorption) * way_inside);
            share *= HAS(contact.material, BLENDED) && s.transmission == 0.0 ? stain(s) : vec3(1.0);
        }
        segment.start = found.t;
        share = layer + 1 == MOST_LAYERS ? vec3(0.0) : share;
    }
    return share;
}

#endif
