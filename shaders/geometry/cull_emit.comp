// Culling, step 3: the list of visible slots, and an indirect draw for each batch's part of it.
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

// It has a word even for the place just past the last instance.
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

uint visible_before(uint place) {
    return ranks[place / 32] + bitCount(masks[place / 32] & ((1u << (place % 32)) - 1));
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < masks.length()) {
        uint rank = ranks[index];
        for (uint mask = masks[index]; mask != 0; mask &= mask - 1) {
            visible[rank++] = order[32 * index + findLSB(mask)];
        }
    }
    if (index < draws.length()) {
        DrawCommand draw = batches[index];
        uint end = visible_before(draw.first_instance + draw.instance_count);
        draw.first_instance = visible_before(draw.first_instance);
        draw.instance_count = end - draw.first_instance;
        draws[index] = draw;
    }
}
