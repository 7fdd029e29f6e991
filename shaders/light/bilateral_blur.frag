// One direction of a blur that is just wide enough to remove ordered_noise(), and that stays on one surface.
#version 460

// Of a pixel's depth, how far a neighbour may be from its plane.
const float TOLERANCE = 0.01;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D depths;

layout(push_constant) uniform Direction {
    vec2 stride; // One pixel.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 blurred;

void main() {
    float taps[5];
    for (int i = 0; i < 5; i++) {
        taps[i] = textureLod(depths, uv + stride * float(i - 2), 0.0).r;
    }
    // Across a plane, depth changes evenly. Of the two sides, the gentler is the one without an edge.
    float before = taps[2] - taps[1];
    float after = taps[3] - taps[2];
    float slope = abs(before) < abs(after) ? before : after;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 5; i++) {
        bool is_alike = (taps[i] > 0.0) == (taps[2] > 0.0);
        if (is_alike && abs(taps[i] - taps[2] - slope * float(i - 2)) <= TOLERANCE * taps[2]) {
            sum += vec4(textureLod(source, uv + stride * float(i - 2), 0.0).rgb, 1.0) * (i == 0 || i == 4 ? 0.5 : 1.0);
        }
    }
    blurred = sum / sum.a;
}
