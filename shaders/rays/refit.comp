// Fits nodes of one height to the triangles of posed and deformed instances, and stores those. The lowest go first.
#version 460

#include "lib/bvh_node.glsl"
#include "lib/triangle.glsl"

layout(local_size_x = 64) in;

// A node, and its instance's slot.
layout(set = 0, binding = 1) readonly buffer Jobs {
    uvec2 jobs[];
};

layout(set = 0, binding = 2) buffer BvhNodes {
    BvhNode bvh_nodes[];
};

layout(set = 0, binding = 3) readonly buffer LeafTriangles {
    uint leaf_triangles[];
};

layout(set = 0, binding = 4) writeonly buffer CornersA {
    float corners_a[];
};

layout(set = 0, binding = 5) writeonly buffer CornersB {
    float corners_b[];
};

layout(set = 0, binding = 6) writeonly buffer CornersC {
    float corners_c[];
};

layout(push_constant) uniform Height {
    uint first_job;
    uint job_count;
};

struct Box {
    vec3 low;
    vec3 high;
};

const Box EMPTY = Box(vec3(1e38), vec3(-1e38));

Box joined(const Box a, const Box b) {
    return Box(min(a.low, b.low), max(a.high, b.high));
}

Box store_leaf(uint slot, uint leaf) {
    uint first = 3 * leaf_triangles[leaf];
    vec3 a = reshaped_position(slot, vertex_at(slot, first));
    vec3 b = reshaped_position(slot, vertex_at(slot, first + 1));
    vec3 c = reshaped_position(slot, vertex_at(slot, first + 2));
    for (uint axis = 0; axis < 3; axis++) {
        corners_a[3 * leaf + axis] = a[axis];
        corners_b[3 * leaf + axis] = b[axis];
        corners_c[3 * leaf + axis] = c[axis];
    }
    return Box(min(a, min(b, c)), max(a, max(b, c)));
}

float highest_side(uvec4 sides) {
    uvec4 highs = max(bytes_of(sides.z), bytes_of(sides.w));
    return float(max(max(highs.x, highs.y), max(highs.z, highs.w)));
}

Box box_of(const BvhNode node) {
    vec3 steps = vec3(highest_side(node.x), highest_side(node.y), highest_side(node.z));
    return Box(node.corner, node.corner + steps * grid_step(node.exponents_and_inner));
}

// Leaves room for the rounding of `box_of`.
Box grown(const Box box) {
    return Box(box.low, box.high + 1.2e-7 * abs(box.high));
}

void main() {
    if (gl_GlobalInvocationID.x >= job_count) {
        return;
    }
    uvec2 job = jobs[first_job + gl_GlobalInvocationID.x];
    BvhNode node = bvh_nodes[job.x];
    Box boxes[8];
    Box whole = EMPTY;
    uint next_child = node.first_child;
    for (uint place = 0; place < 8; place++) {
        uint child = node.children[place / 4] >> 8 * (place % 4) & 0xff;
        bool is_node = (node.exponents_and_inner >> 24 + place & 1) != 0;
        Box box = EMPTY;
        if (is_node) {
            box = grown(box_of(bvh_nodes[next_child++]));
        }
        for (uint leaf = 0; !is_node && leaf < bitCount(child >> 5); leaf++) {
            box = joined(box, store_leaf(job.y, node.first_leaf + (child & 0x1f) + leaf));
        }
        boxes[place] = box;
        whole = joined(whole, box);
    }

    // The next power of two up.
    uvec3 exponents = (floatBitsToUint(max(whole.high - whole.low, 1e-20) / 255.0) >> 23) + 1;
    node.corner = whole.low;
    node.exponents_and_inner &= 0xff000000;
    node.exponents_and_inner |= exponents.x | exponents.y << 8 | exponents.z << 16;
    vec3 grid = grid_step(node.exponents_and_inner);
    node.x = node.y = node.z = uvec4(0);
    for (uint place = 0; place < 8; place++) {
        uvec3 low = uvec3(clamp(floor((boxes[place].low - whole.low) / grid), 0.0, 255.0)) << 8 * (place % 4);
        uvec3 high = uvec3(clamp(ceil((boxes[place].high - whole.low) / grid), 0.0, 255.0)) << 8 * (place % 4);
        uvec4 words = place < 4 ? uvec4(1, 0, 1, 0) : uvec4(0, 1, 0, 1);
        node.x |= uvec4(low.xx, high.xx) * words;
        node.y |= uvec4(low.yy, high.yy) * words;
        node.z |= uvec4(low.zz, high.zz) * words;
    }
    bvh_nodes[job.x] = node;
}
