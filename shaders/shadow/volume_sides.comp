// Shadow volumes, step 2: adds up the signs of the triangles at each edge, and appends that many sides.
#version 460

#include "shadow/volume_jobs.glsl"

layout(local_size_x = 64) in;

// Three for each triangle, sorted by edge. The first of an edge says how many it has; the others say 0.
struct HalfEdge {
    uint corner_and_direction; // The corner that it starts at, times two; plus one if it runs against the first.
    uint count;
};

layout(set = 0, binding = 3) readonly buffer HalfEdges {
    HalfEdge half_edges[];
};

layout(set = 0, binding = 4) readonly buffer Caps {
    Cap caps[];
};

// The corners, counted over all caps, that each side runs from and to.
layout(set = 0, binding = 5) writeonly buffer Sides {
    uvec2 sides[];
};

// A VkDrawIndirectCommand that starts at zero.
layout(set = 0, binding = 6) buffer SideDraw {
    uint vertex_count;
    uint instance_count;
} draw;

layout(push_constant) uniform Size {
    uint cap_count;
};

void main() {
    uint cap = gl_GlobalInvocationID.x;
    if (cap >= cap_count) {
        return;
    }
    if (cap == 0) {
        draw.instance_count = 1;
    }
    VolumeJob job = job_of(cap);
    uint triangle = (cap - job.first_cap) % job.triangle_count;
    uint instance_start = cap - triangle;
    for (uint first = 3 * (job.first_triangle + triangle), end = first + 3; first < end; first++) {
        int sum = 0;
        for (uint i = 0; i < half_edges[first].count; i++) {
            uint entry = half_edges[first + i].corner_and_direction;
            sum += caps[instance_start + entry / 6].faces_light != (entry & 1) ? 1 : -1;
        }
        uint corner = 3 * instance_start + half_edges[first].corner_and_direction / 2;
        for (int copy = 0; copy < abs(sum); copy++) {
            uvec2 side = uvec2(corner, next_corner(corner));
            sides[atomicAdd(draw.vertex_count, 6) / 6] = sum > 0 ? side : side.yx;
        }
    }
}
