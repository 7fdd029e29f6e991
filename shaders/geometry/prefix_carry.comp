// Adds to each prefix sum the total of all spans before its own.
#version 460

layout(local_size_x = 64) in;

layout(set = 0, binding = 0) buffer Sums {
    uint sums[];
};

layout(set = 0, binding = 1) readonly buffer Carries {
    uint carries[];
};

layout(push_constant) uniform Spans {
    uint span;
};

void main() {
    uint place = gl_GlobalInvocationID.x;
    if (place < sums.length()) {
        sums[place] += min(carries[place / span], ~sums[place]);
    }
}
