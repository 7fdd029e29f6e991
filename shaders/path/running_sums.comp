// Each thread adds up one row of numbers, and stores the sum so far at each. It runs only when a panorama changes.
#version 460

layout(local_size_x = 64) in;

layout(set = 0, binding = 0) buffer Numbers {
    float numbers[];
};

layout(push_constant) uniform Rows {
    uint row_count;
    uint row_length;
    uint first_read;
    uint read_stride;
    uint first_written;
};

void main() {
    uint row = gl_GlobalInvocationID.x;
    float sum = 0.0;
    for (uint place = row * row_length; row < row_count && place < (row + 1) * row_length; place++) {
        sum += numbers[first_read + place * read_stride];
        numbers[first_written + place] = sum;
    }
}
