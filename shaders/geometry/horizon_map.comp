// For each point of a height map and each azimuth, the steepest rise in sight: height per unit of UV.
#version 460

#include "lib/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Steps grow by this factor, up to this distance in UV.
const float GROWTH = 1.3;
const float FARTHEST = 0.5;
const uint BISECTIONS = 3;

layout(set = 0, binding = 0) uniform sampler2D heights; // In alpha, at the size of `slopes`.
layout(set = 0, binding = 1, r16f) uniform writeonly image3D slopes;

float height_at(vec2 uv) {
    return textureLod(heights, uv, 0.0).a;
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec3 size = vec3(imageSize(slopes));
    vec2 uv = (vec2(texel.xy) + 0.5) / size.xy;
    float azimuth = TAU * float(texel.z) / size.z;
    vec2 heading = vec2(cos(azimuth), sin(azimuth));
    float here = height_at(uv);

    // The distance of the steepest sample, and of the one before it.
    float steepest = 0.0;
    vec2 bracket = vec2(1.0);
    // It stops where not even the greatest height could be steeper.
    for (vec2 step = vec2(1.0 / size.x); step.y < FARTHEST && steepest * step.y < 1.0 - here;) {
        float slope = (height_at(uv + heading * step.y) - here) / step.y;
        bracket = slope > steepest ? step : bracket;
        steepest = max(steepest, slope);
        step = vec2(step.y, max(step.y * GROWTH, step.y + 1.0 / size.x));
    }
    // The edge of what blocks the view lies between the two.
    for (uint i = 0; i < BISECTIONS && steepest > 0.0; i++) {
        float middle = 0.5 * (bracket.x + bracket.y);
        float slope = (height_at(uv + heading * middle) - here) / middle;
        bracket = slope > steepest ? vec2(bracket.x, middle) : vec2(middle, bracket.y);
        steepest = max(steepest, slope);
    }
    imageStore(slopes, texel, vec4(steepest));
}
