// Constants, colour and random numbers.
#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265;
const float TAU = 2.0 * PI;

// Just inside the range of the half floats that hold light.
const float BRIGHTEST = 60000.0;

float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

float square(float x) {
    return x * x;
}

float max_of(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// By its bits, since a driver may compile `isnan` away.
vec3 without_nan(vec3 v) {
    return mix(v, vec3(0.0), greaterThan(floatBitsToUint(v) & 0x7fffffff, uvec3(0x7f800000)));
}

// Rec. 709.
const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

float luminance(vec3 color) {
    return dot(color, LUMINANCE);
}

vec3 srgb_from_linear(vec3 color) {
    return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}

// A zero vector stays zero.
vec3 safe_normalize(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// Two tangents and `n` (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
mat3 basis_around(vec3 n) {
    float s = n.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (s + n.z);
    float b = n.x * n.y * a;
    return mat3(1.0 + s * n.x * n.x * a, s * b, -s * n.x, b, s + n.y * n.y * a, -n.y, n);
}

// Twice the area long. It leaves out the longest edge, whose products would round the worst.
vec3 area_normal(mat3 corners) {
    vec3 a = corners[2] - corners[1];
    vec3 b = corners[0] - corners[2];
    vec3 c = corners[1] - corners[0];
    vec3 squares = vec3(dot(a, a), dot(b, b), dot(c, c));
    bool drops_a = squares.x >= max(squares.y, squares.z);
    bool drops_b = !drops_a && squares.y >= squares.z;
    return cross(drops_a ? b : drops_b ? c : a, drops_a ? c : drops_b ? a : b);
}

vec2 on_circle(float turns) {
    return vec2(cos(TAU * turns), sin(TAU * turns));
}

// A sunflower on the unit disc. `outwards` moves its points within their rings.
vec2 on_disc(uint point, uint count, float outwards, float turn) {
    return sqrt((float(point) + outwards) / float(count)) * on_circle(0.381966 * float(point) + turn);
}

// The inverse transpose, up to a positive factor. It carries normals.
mat3 normal_matrix(mat3 m) {
    m /= max(max_of(abs(m[0]) + abs(m[1]) + abs(m[2])), 1e-30);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return dot(m[0], cofactors[0]) < 0.0 ? -cofactors : cofactors;
}

// The PCG hash (Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020).
uint hash(uint value) {
    uint state = value * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
    return (word >> 22) ^ word;
}

// From 0 up to 1. Advances `state`.
float random(inout uint state) {
    state = hash(state);
    return float(state >> 8) / 16777216.0;
}

// Point `i` of `count` that are spread evenly over the unit square.
vec2 hammersley(uint i, uint count) {
    return vec2((float(i) + 0.5) / float(count), float(bitfieldReverse(i)) / 4294967296.0);
}

// From 0 up to 1, in 16 levels over each block of 4 by 4 pixels (Bayer's order). A blur of that width removes it.
float ordered_noise(uvec2 pixel) {
    uint mixed = pixel.x ^ pixel.y;
    return (float((mixed & 1) << 3 | (pixel.y & 1) << 2 | (mixed & 2) | (pixel.y & 2) >> 1) + 0.5) / 16.0;
}

// The same order in 64 levels, over 8 by 8 pixels.
float fine_ordered_noise(uvec2 pixel) {
    uvec2 block = pixel >> 2 & 1;
    return ordered_noise(pixel) + (float((block.x ^ block.y) << 1 | block.y) - 1.5) / 64.0;
}

// The same, moved on so that sub-frames take each pixel through all levels, in long strides.
float sub_frame_noise(uvec2 pixel, uint sub_frame) {
    return fract(fine_ordered_noise(pixel) + hammersley(sub_frame % 64, 1).y);
}

// From -1 to 1, for six vertices to each quad.
vec2 quad_corner(uint vertex) {
    // One bit for each vertex of the two triangles.
    return 2.0 * vec2(uvec2(0x16, 0x34) >> vertex % 6 & 1) - 1.0;
}

// Blue through green to red, for counts.
vec3 heat(float amount) {
    return clamp(1.5 - abs(4.0 * saturate(amount) - vec3(3.0, 2.0, 1.0)), 0.0, 1.0);
}

#endif
