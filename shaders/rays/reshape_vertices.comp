// Stores the vertices of posed and deformed instances for the driver to build on. Each row of the dispatch is one.
#version 460

#include "lib/triangle.glsl"

layout(local_size_x = 64) in;

struct ReshapeJob {
    uint slot;
    uint first_vertex;
    uint vertex_count;
};

layout(set = 0, binding = 1) readonly buffer Jobs {
    ReshapeJob jobs[];
};

layout(set = 0, binding = 2) writeonly buffer Reshaped {
    float reshaped[];
};

void main() {
    ReshapeJob job = jobs[gl_WorkGroupID.y];
    uint vertex = gl_GlobalInvocationID.x;
    if (vertex < job.vertex_count) {
        vec3 position = reshaped_position(job.slot, vertex);
        for (uint axis = 0; axis < 3; axis++) {
            reshaped[3 * (job.first_vertex + vertex) + axis] = position[axis];
        }
    }
}
