// intersect(), by walking our own two-level BVH. Each entry of the stack is a group: the children or the leaves of one
// node that are still to visit, as bits (Ylitie et al., 2017).

// Lavapipe ends all loops of an invocation after 65,535 turns, and a GPU is reset after 2 seconds.
const uint MOST_RAY_STEPS = 30000;

// The low 24 bits of a group are leaves, or else say which children are nodes. The top 8 are nodes to visit.
const uint LEAF_BITS = 0x00ffffff;
const uint ONLY_CHILD = 0x80000000;

// Boxes grow by this share of their distance, which covers all rounding in both tests.
const float BOX_SLACK = 1e-6;

// In the space of the tree that it is in.
struct AimedRay {
    vec3 origin;
    vec3 direction;
    vec3 inverse;
    uint octant; // Orders children from near to far.
};

AimedRay aimed(vec3 origin, vec3 direction) {
    bvec3 is_back = lessThan(direction, vec3(0.0));
    vec3 inverse = 1.0 / max(abs(direction), 1e-12 * max_of(abs(direction)));
    return AimedRay(origin, direction, mix(inverse, -inverse, is_back),
                    (is_back.x ? 0 : 4) | (is_back.y ? 0 : 2) | (is_back.z ? 0 : 1));
}

vec4 sides_of(uint word) {
    return vec4(ivec4(bytes_of(word)));
}

// The bits of those among four children that the ray meets. Each of `entries` and `exits` has a word for each axis.
uint children_met(uint children, uvec3 entries, uvec3 exits, mat3 slabs, vec2 span, uint octant) {
    vec3 per_step = slabs[0];
    vec4 near = max(max(sides_of(entries.x) * per_step.x + slabs[1].x, sides_of(entries.y) * per_step.y + slabs[1].y),
                    max(sides_of(entries.z) * per_step.z + slabs[1].z, span.x));
    vec4 far = min(min(sides_of(exits.x) * per_step.x + slabs[2].x, sides_of(exits.y) * per_step.y + slabs[2].y),
                   min(sides_of(exits.z) * per_step.z + slabs[2].z, span.y));
    uint are_nodes = (children & children << 1 & 0x10101010) >> 4;
    uvec4 bits = bytes_of(children >> 5 & 0x07070707) << (bytes_of(children ^ are_nodes * octant) & 0x1f);
    bits = mix(uvec4(0), bits, lessThanEqual(near, far));
    return bits.x | bits.y | bits.z | bits.w;
}

void visit(const BvhNode node, const AimedRay ray, vec2 span, out uvec2 nodes, out uvec2 leaves) {
    vec3 grid = grid_step(node.exponents_and_inner);
    vec3 offset = node.corner - ray.origin;
    vec3 slack = BOX_SLACK * max_of(abs(offset) + 256.0 * grid) * abs(ray.inverse);
    mat3 slabs = mat3(grid * ray.inverse, offset * ray.inverse - slack, offset * ray.inverse + slack);
    uvec4 x = ray.inverse.x < 0.0 ? node.x.zwxy : node.x;
    uvec4 y = ray.inverse.y < 0.0 ? node.y.zwxy : node.y;
    uvec4 z = ray.inverse.z < 0.0 ? node.z.zwxy : node.z;
    uint met = children_met(node.children.x, uvec3(x.x, y.x, z.x), uvec3(x.z, y.z, z.z), slabs, span, ray.octant)
             | children_met(node.children.y, uvec3(x.y, y.y, z.y), uvec3(x.w, y.w, z.w), slabs, span, ray.octant);
    nodes = uvec2(node.first_child, met & ~LEAF_BITS | node.exponents_and_inner >> 24);
    leaves = uvec2(node.first_leaf, met & LEAF_BITS);
}

// Takes the nearest out of a group of nodes.
uint next_node(inout uvec2 nodes, uint octant) {
    uint bit = findMSB(nodes.y);
    nodes.y &= ~(1u << bit);
    return nodes.x + bitCount(nodes.y & ~(~0u << ((bit - 24) ^ octant)));
}

uint next_leaf(inout uvec2 leaves) {
    uint bit = findMSB(leaves.y);
    leaves.y &= ~(1u << bit);
    return leaves.x + bit;
}

// Twice the areas opposite each corner, as seen along the ray. Triangles that share a corner project it to the very
// same point, so no ray slips between them (Woop et al., "Watertight Ray/Triangle Intersection", 2013).
vec3 corner_weights(mat3 corners, const AimedRay ray, mat2x3 across) {
    mat3 by_axis = transpose(corners - mat3(ray.origin, ray.origin, ray.origin));
    precise vec3 x = by_axis[0] * across[0].x + by_axis[1] * across[0].y + by_axis[2] * across[0].z;
    precise vec3 y = by_axis[0] * across[1].x + by_axis[1] * across[1].y + by_axis[2] * across[1].z;
    precise vec3 weights = x.yzx * y.zxy - x.zxy * y.yzx;
    return weights;
}

// From the plane, which is exact for a level floor of any size. A sliver's plane is vague, so its corners bound that.
float distance_to(mat3 corners, const AimedRay ray) {
    vec3 normal = area_normal(corners);
    float t = dot(corners[0] - ray.origin, normal) / dot(ray.direction, normal);
    mat3 offsets = corners - mat3(ray.origin, ray.origin, ray.origin);
    vec3 depths = ray.direction * offsets / dot(ray.direction, ray.direction);
    return t > 0.0 ? clamp(t, -max_of(-depths), max_of(depths)) : -1.0;
}

uint member_slot(uint bundle, uint leaf) {
    return bundle_slots[ray_instances[bundle].slot + (leaf_triangles[leaf] >> MEMBER_SHIFT)];
}

Intersection intersect(const Segment segment, uint flags) {
    AimedRay outer = aimed(segment.origin + eye_from_anchor, segment.direction);
    AimedRay ray = outer;
    mat2x3 across = mat2x3(0.0);
    vec2 span = vec2(nearest_t(segment), segment.end);

    // All are set, or a compiler keeps the last walk's entries in registers until the next one.
    uvec2 stack[STACK_DEPTH];
    for (uint entry = 0; entry < STACK_DEPTH; entry++) {
        stack[entry] = uvec2(ray_scene.moving_root, ONLY_CHILD);
    }
    int depth = ray_scene.moving_root == NO_ROOT ? 0 : 1;
    int instance_depth = -1; // That of the stack when the ray entered the instance that it is in.
    uint instance = 0;
    uint instance_flags = 0;
    uvec2 nodes = uvec2(ray_scene.still_root, ONLY_CHILD);
    uvec2 leaves = uvec2(0);

    Intersection found = Intersection(false, false, 0.0, 0, 0, vec2(0.0));
    bool is_done = false;
    for (; !is_done && ray_steps < MOST_RAY_STEPS; ray_steps++) {
        if (leaves.y == 0) {
            uint node = next_node(nodes, ray.octant);
            if (nodes.y > LEAF_BITS) {
                stack[depth++] = nodes;
            }
            visit(bvh_nodes[node], ray, span, nodes, leaves);
        }
        if (leaves.y != 0 && instance_depth >= 0) {
            // All at once, since a triangle costs far less than the node that other threads would visit meanwhile.
            do {
                ray_steps++;
                uint leaf = next_leaf(leaves);
                mat3 corners = mat3(VEC3_AT(corners_a, leaf), VEC3_AT(corners_b, leaf), VEC3_AT(corners_c, leaf));
                vec3 weights = corner_weights(corners, ray, across);
                if ((max_of(weights) > 0.0) != (max_of(-weights) > 0.0)) {
                    float t = distance_to(corners, ray);
                    bool is_layer = HAS_LAYERS && (instance_flags & LAYER) != 0;
                    bool is_back = (max_of(weights) > 0.0) != ((instance_flags & INSIDE_OUT) != 0);
                    bool is_culled = is_back && (flags & CULLS_BACKS) != 0 && (instance_flags & ONE_SIDED) != 0;
                    if ((instance_flags & HAS_GAPS) != 0) {
                        is_culled = is_culled || member_slot(instance, leaf) == NO_SLOT;
                    }
                    if (t > (is_layer ? segment.start : span.x) && t < span.y && !is_culled) {
                        span.y = t;
                        found = Intersection(true, is_layer, t, instance, leaf, weights.yz / dot(weights, vec3(1.0)));
                        is_done = !is_layer && (flags & STOPS_AT_OPAQUE) != 0;
                        leaves.y = is_done ? 0 : leaves.y;
                    }
                }
            } while (leaves.y != 0);
        } else if (leaves.y != 0) {
            instance = next_leaf(leaves);
            instance_flags = ray_instances[instance].flags;
            if ((instance_flags & flags & (ANY_INSTANCE | SHADOW_CASTER)) != 0) {
                if (nodes.y > LEAF_BITS) {
                    stack[depth++] = nodes;
                }
                if (leaves.y != 0) {
                    stack[depth++] = leaves;
                }
                mat3x4 rows = mat3x4(ray_instances[instance].rows[0], ray_instances[instance].rows[1],
                                     ray_instances[instance].rows[2]);
                ray = aimed((outer.origin - transpose(rows)[3]) * mat3(rows), outer.direction * mat3(rows));
                across = mat2x3(basis_around(normalize(ray.direction)));
                instance_depth = depth;
                nodes = uvec2(ray_instances[instance].root, ONLY_CHILD);
                leaves.y = 0;
            }
        }
        if (leaves.y == 0 && nodes.y <= LEAF_BITS) {
            if (depth == instance_depth) {
                ray = outer;
                instance_depth = -1;
            }
            is_done = is_done || depth == 0;
            depth = max(depth - 1, 0);
            uvec2 group = stack[depth];
            nodes = group.y > LEAF_BITS ? group : uvec2(0);
            leaves = group.y > LEAF_BITS ? uvec2(0) : group;
        }
    }
    has_given_up = has_given_up || !is_done;
    if (found.is_found) {
        bool is_bundled = (ray_instances[found.slot].flags & BUNDLE) != 0;
        found.slot = is_bundled ? member_slot(found.slot, found.triangle) : ray_instances[found.slot].slot;
        found.triangle = leaf_triangles[found.triangle] & (is_bundled ? (1u << MEMBER_SHIFT) - 1 : ~0u);
    }
    return found;
}
