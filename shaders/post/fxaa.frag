// Finds each edge's direction and ends, and blends across it by how far along its step the pixel lies
// (Lottes, "FXAA", 2009).
#version 460

#include "lib/math.glsl"

// The luma contrast that makes an edge: absolute, and relative to the brightest neighbour.
const float LEAST_CONTRAST = 0.04;
const float RELATIVE_CONTRAST = 0.125;

// How much features of a single pixel are softened.
const float SUBPIXEL_BLEND = 0.5;

// In pixels, from the middle of the edge to each tap.
const float SEARCH[] = {1.0, 2.5, 4.5, 6.5, 10.5, 18.5};

layout(set = 0, binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 smoothed;

float luma_at(vec2 point) {
    return textureLod(image, point, 0.0).a;
}

float neighbour(int x, int y) {
    return texelFetch(image, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), textureSize(image, 0) - 1), 0).a;
}

// How far the edge runs in one direction, and how luma has changed at its end.
vec2 follow_edge(vec2 start, vec2 along, float edge_luma, float threshold) {
    vec2 end = vec2(0.0);
    for (int i = 0; i < SEARCH.length() && abs(end.y) < threshold; i++) {
        end = vec2(SEARCH[i], luma_at(start + along * SEARCH[i]) - edge_luma);
    }
    return end;
}

void main() {
    smoothed = texelFetch(image, ivec2(gl_FragCoord.xy), 0);
    float middle = smoothed.a;
    vec2 sides = vec2(neighbour(-1, 0), neighbour(1, 0));
    vec2 ends = vec2(neighbour(0, -1), neighbour(0, 1));
    float brightest = max(middle, max(max(sides.x, sides.y), max(ends.x, ends.y)));
    float contrast = brightest - min(middle, min(min(sides.x, sides.y), min(ends.x, ends.y)));
    if (contrast < max(LEAST_CONTRAST, RELATIVE_CONTRAST * brightest)) {
        return;
    }

    vec2 top = vec2(neighbour(-1, -1), neighbour(1, -1));
    vec2 bottom = vec2(neighbour(-1, 1), neighbour(1, 1));
    vec2 outer_columns = abs(top + bottom - 2.0 * sides);
    vec2 outer_rows = abs(vec2(top.x + top.y, bottom.x + bottom.y) - 2.0 * ends);
    bool is_level = outer_columns.x + outer_columns.y + 2.0 * abs(ends.x + ends.y - 2.0 * middle)
                 >= outer_rows.x + outer_rows.y + 2.0 * abs(sides.x + sides.y - 2.0 * middle);

    vec2 pixel = 1.0 / vec2(textureSize(image, 0));
    vec2 pair = is_level ? ends : sides;
    bool is_before = abs(pair.x - middle) >= abs(pair.y - middle);
    float other = is_before ? pair.x : pair.y;
    vec2 across = (is_level ? vec2(0.0, pixel.y) : vec2(pixel.x, 0.0)) * (is_before ? -1.0 : 1.0);
    vec2 along = is_level ? vec2(pixel.x, 0.0) : vec2(0.0, pixel.y);

    float edge_luma = 0.5 * (middle + other);
    float threshold = 0.25 * abs(other - middle);
    vec2 ahead = follow_edge(uv + 0.5 * across, along, edge_luma, threshold);
    vec2 behind = follow_edge(uv + 0.5 * across, -along, edge_luma, threshold);
    vec2 nearer = ahead.x < behind.x ? ahead : behind;
    // Only the side of the edge that the step cuts into is blended.
    float edge_blend = (nearer.y < 0.0) != (middle < edge_luma) ? 0.5 - nearer.x / (ahead.x + behind.x) : 0.0;

    float mean = dot(2.0 * (sides + ends) + top + bottom, vec2(1.0)) / 12.0;
    float lone_blend = SUBPIXEL_BLEND * square(smoothstep(0.0, contrast, abs(mean - middle)));
    smoothed = textureLod(image, uv + across * max(edge_blend, lone_blend), 0.0);
}
