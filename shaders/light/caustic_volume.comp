// A repeating volume whose slices are moments of a web of light: the borders between wandering cells, which are
// brightest where three meet. Red's lines are wider than blue's, and alpha is a blurred web. Each has a mean of 1.
#version 460

#include "lib/periodic_noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// As `CAUSTIC_CELLS` in `lib/water.glsl`.
const int CELLS = 4;

// How fast light falls away from a border, per cell.
const vec4 SHARPNESS = vec4(13.0, 15.0, 17.0, 6.0);
// The light between the lines, and what brings the mean of the lines up to the rest.
const float FLOOR = 0.35;
const vec4 GAIN = vec4(3.57, 4.17, 4.77, 1.47);

layout(set = 0, binding = 0, rgba16f) uniform writeonly image3D volume;

void main() {
    vec3 point = (vec3(gl_GlobalInvocationID) + 0.5) / vec3(imageSize(volume));
    vec3 angle = TAU * point;
    vec2 bend = 0.13 * sin(3.0 * angle.yx + vec2(angle.z, 2.0 - angle.z))
              + 0.05 * sin(5.0 * angle.yx + vec2(4.0, -3.0) * angle.xy + vec2(-angle.z, angle.z));
    vec2 place = point.xy * float(CELLS) + bend;
    float nearest = 2.0;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(floor(place)) + ivec2(i % 3, i / 3) - 1;
        vec3 chance = random_in_cell(ivec3(cell, 0), ivec3(CELLS, CELLS, 1), 7);
        vec2 middle = vec2(cell) + 0.3 + 0.4 * chance.xy + 0.2 * sin(angle.z + TAU * chance.zx + vec2(0.0, 1.5));
        float away = distance(middle, place);
        nearest = min(nearest, away);
        sum += exp(-SHARPNESS * away);
    }
    // 0 inside a cell, 1 on a border, and 2 at a corner.
    vec4 rivals = sum * exp(SHARPNESS * nearest) - 1.0;
    imageStore(volume, ivec3(gl_GlobalInvocationID), FLOOR + GAIN * rivals * (0.35 + nearest));
}
