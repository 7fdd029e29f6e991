// Picks from a list by weight. The environment's lists and those of emissive meshes share one buffer.
#ifndef WEIGHTS_GLSL
#define WEIGHTS_GLSL

const float BELOW_ONE = 0.99999994;

layout(set = 0, binding = 3) readonly buffer RunningSums {
    float running_sums[];
};

float weight_in(uint first, uint index) {
    return running_sums[first + index] - (index == 0 ? 0.0 : running_sums[first + index - 1]);
}

float chance_in(uint first, uint count, uint index) {
    return weight_in(first, index) / max(running_sums[first + count - 1], 1e-30);
}

// Leaves `choice` fit for another use.
uint pick_from(uint first, uint count, inout float choice, out float chance) {
    float total = running_sums[first + count - 1];
    float wanted = choice * total;
    uvec2 range = uvec2(0, count - 1);
    vec2 ends = vec2(0.0, total);
    while (range.x < range.y) {
        uint middle = (range.x + range.y) / 2;
        float sum = running_sums[first + middle];
        range = wanted < sum ? uvec2(range.x, middle) : uvec2(middle + 1, range.y);
        ends = wanted < sum ? vec2(ends.x, sum) : vec2(sum, ends.y);
    }
    chance = (ends.y - ends.x) / max(total, 1e-30);
    choice = min((wanted - ends.x) / max(ends.y - ends.x, 1e-30), BELOW_ONE);
    return range.x;
}

#endif
