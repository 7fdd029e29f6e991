// Culling, step 3: the list of visible slots, and an indirect draw for each part of it.
#version 460

layout(local_size_x = 64) in;

// VkDrawIndexedIndirectCommand.
struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

layout(set = 0, binding = 0) readonly buffer Order {
    uint order[];
};

// Level after level. Each has a word even for the place just past the last instance.
layout(set = 0, binding = 1) readonly buffer Masks {
    uint masks[];
};

layout(set = 0, binding = 2) readonly buffer Ranks {
    uint ranks[];
};

// The draws as they would be with nothing culled.
layout(set = 0, binding = 3) readonly buffer Batches {
    DrawCommand batches[];
};

layout(set = 0, binding = 4) writeonly buffer Visible {
    uint visible[];
};

layout(set = 0, binding = 5) writeonly buffer Draws {
    DrawCommand draws[];
};

// The first bit of the masks that stands for a draw's instances, and the one past the last.
layout(set = 0, binding = 6) readonly buffer Spans {
    uvec2 spans[];
};

uint visible_before(uint place) {
    return ranks[place / 32] + bitCount(masks[place / 32] & ((1u << (place % 32)) - 1));
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < masks.length()) {
        uint rank = ranks[index];
        uint word = index % (masks.length() / 4);
        for (uint mask = masks[index]; mask != 0; mask &= mask - 1) {
            visible[rank++] = order[32 * word + findLSB(mask)];
        }
    }
    if (index < draws.length()) {
        DrawCommand draw = batches[index];
        draw.first_instance = visible_before(spans[index].x);
        draw.instance_count = visible_before(spans[index].y) - draw.first_instance;
        draws[index] = draw;
    }
}
