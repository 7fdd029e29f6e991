// Sizes the next round's dispatch for the queue that it reads, and empties the one that it writes.
#version 460

#include "path/wave.glsl"

layout(local_size_x = 1) in;

layout(set = 0, binding = 3) writeonly buffer Dispatch {
    uvec3 groups;
};

layout(push_constant) uniform Round {
    uint queue;
};

void main() {
    groups = uvec3((queues.lengths[queue] + PATH_GROUP - 1) / PATH_GROUP, 1, 1);
    queues.lengths[1 - queue] = 0;
}
