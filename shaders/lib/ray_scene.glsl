// What rays are traced against, and the terms that both ways of tracing them share.
#ifndef RAY_SCENE_GLSL
#define RAY_SCENE_GLSL

#include "lib/bvh_node.glsl"
#include "lib/view.glsl"

layout(constant_id = 390) const bool USES_RAY_QUERIES = false; // See `glsl::Variants`.
layout(constant_id = 391) const bool HAS_LAYERS = false;
layout(constant_id = 392) const uint STACK_DEPTH = 8;

// An instance's flags. The first two are also the masks that a ray chooses between.
const uint ANY_INSTANCE = 1;
const uint SHADOW_CASTER = 2;
const uint LAYER = 4; // A ray may get through: it is cut out, blended or transmissive.
const uint ONE_SIDED = 8;
const uint INSIDE_OUT = 16; // Its triangles are stored mirrored.
const uint BUNDLE = 32;     // Several in one tree. Its `slot` is where theirs start in `bundle_slots`.
const uint HAS_GAPS = 64;   // Some of those have left it, and have NO_SLOT.

// A bundle's leaves have the member's number above the triangle's.
const uint MEMBER_SHIFT = 24;
const uint NO_SLOT = 0xffffffff;

// A ray's flags, beside one of those masks.
const uint CULLS_BACKS = 4;      // Of one-sided materials, as a camera does.
const uint STOPS_AT_OPAQUE = 8;  // Any opaque triangle will do, not only the nearest.
const uint CROSSES_SOLIDS = 16;  // `transmittance()` goes straight through what would bend or scatter it.
const uint TINTS = 32;           // Blended surfaces give it their hue, and solids absorb, as in shadow maps.

const uint NO_ROOT = 0xffffffff;
const float FARTHEST = 1e30;

struct RayInstance {
    vec4 rows[3]; // The inverse of its linear part, with its translation from the anchor in w.
    uint root;
    uint slot;
    uint flags;
};

layout(set = 3, binding = 90) uniform RayScene {
    vec3 anchor;     // The origin of the structures. It is near the camera, so that they keep their precision.
    float footprint; // Metres across a ray, for textures. Rays average them by their number, so it is tiny.
    uvec2 structure; // The address of the driver's top level.
    uint still_root;
    uint moving_root;
} ray_scene;

layout(set = 3, binding = 91) readonly buffer BvhNodes {
    BvhNode bvh_nodes[];
};

// In the order of the top level's leaves.
layout(set = 3, binding = 92) readonly buffer RayInstances {
    RayInstance ray_instances[];
};

// For each leaf of the bottom levels, its triangle. A buffer for each corner lets a scene be as large as its indices.
layout(set = 3, binding = 93) readonly buffer LeafTriangles {
    uint leaf_triangles[];
};

layout(set = 3, binding = 94) readonly buffer CornersA {
    float corners_a[];
};

layout(set = 3, binding = 95) readonly buffer CornersB {
    float corners_b[];
};

layout(set = 3, binding = 96) readonly buffer CornersC {
    float corners_c[];
};

layout(set = 3, binding = 97) readonly buffer BundleSlots {
    uint bundle_slots[];
};

// It has to be read before any loop: lavapipe 26.2 crashes on a uniform block that it first meets in a divergent loop,
// if a later one reads it with no lane active.
vec3 eye_from_anchor = view.origin - ray_scene.anchor;

struct Segment {
    vec3 origin;
    vec3 direction; // Of length 1.
    float start;    // Layers up to here have been crossed. An opaque surface just here still counts.
    float end;
};

struct Intersection {
    bool is_found;
    bool is_layer;
    float t;
    uint slot;
    uint triangle;
    vec2 barycentrics;
};

// Leaves room for what lies in the plane of the last layer.
float nearest_t(const Segment segment) {
    return 0.9999 * segment.start;
}

// What this invocation has spent on walking the BVH, and whether a ray was given up for that. Such a ray is blocked.
uint ray_steps = 0;
bool has_given_up = false;

#endif
