// A shadow volume's caps or sides, wound to face outwards, with their far ends at infinity.
#version 460

#include "lib/view.glsl"
#include "shadow/volume.glsl"

const uint NEAR_CAPS = 0;
const uint FAR_CAPS = 1;
const uint SIDES = 2;
layout(constant_id = 0) const uint PART = NEAR_CAPS;

// The near end moves away from the light by this share of its distance from the eye, to lie behind the lit surface.
const float SETBACK = 4e-4;

layout(set = 0, binding = 1) readonly buffer Caps {
    Cap caps[];
};

layout(set = 0, binding = 2) readonly buffer Sides {
    uvec2 sides[];
};

layout(push_constant) uniform Extrusion {
    vec4 light;
    vec4 color;
    float inverse_length; // 0 is infinitely far, which only a perspective view can show.
};

layout(location = 0) flat out vec4 paint;

invariant gl_Position;

void main() {
    uint corner = gl_VertexIndex;
    bool is_far = PART == FAR_CAPS;
    if (PART != SIDES) {
        bool is_flipped = (caps[corner / 3].faces_light == 0) != is_far;
        corner += is_flipped ? 2 - 2 * (corner % 3) : 0;
    } else {
        // For an edge from a to b, the triangles are b a a' and b a' b'.
        uint vertex = corner % 6;
        corner = sides[corner / 6][uint(vertex == 0 || vertex == 3 || vertex == 5)];
        is_far = vertex == 2 || vertex >= 4;
    }
    uint cap = corner / 3;
    uint first = 3 * (corner % 3);
    precise vec3 position = vec3(caps[cap].corners[first], caps[cap].corners[first + 1], caps[cap].corners[first + 2]);
    precise vec3 away = safe_normalize(position * light.w - light.xyz);
    precise vec4 point = is_far ? vec4(away + position * inverse_length, inverse_length)
                                : vec4(position + away * (SETBACK * length(position)), 1.0);
    gl_Position = view.clip_from_world * point;
    paint = color;
}
