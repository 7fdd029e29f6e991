// FLIP's filters down the columns of both images, and from those the error: as a colour, and in alpha as a number.
#version 460

#include "post/flip.glsl"

// The paper's q_c, p_c, p_t and q_f.
const float COLOR_POWER = 0.7;
const float KNEE_SHARE = 0.4;
const float KNEE_ERROR = 0.95;
const float FEATURE_POWER = 0.5;

layout(set = 0, binding = 1) uniform sampler2D reference_colors;
layout(set = 0, binding = 2) uniform sampler2D reference_features;
layout(set = 0, binding = 3) uniform sampler2D test_colors;
layout(set = 0, binding = 4) uniform sampler2D test_features;
layout(set = 0, binding = 5) uniform sampler2D ramp;

layout(location = 0) out vec4 error;

// CIELAB, with colours paler in the dark (Hunt's effect).
vec3 perceived(vec3 rgb) {
    vec3 xyz = XYZ_FROM_RGB * rgb;
    vec3 f = mix(xyz * 841.0 / 108.0 + 4.0 / 29.0, pow(xyz, vec3(1.0 / 3.0)), greaterThan(xyz, vec3(0.008856)));
    float lightness = 116.0 * f.y - 16.0;
    return vec3(lightness, 0.01 * lightness * vec2(500.0 * (f.x - f.y), 200.0 * (f.y - f.z)));
}

float color_distance(vec3 a, vec3 b) {
    return pow(abs(a.x - b.x) + distance(a.yz, b.yz) + 1e-20, COLOR_POWER);
}

// `features` gets how much of an edge and of a point there is.
vec3 filtered(sampler2D row_colors, sampler2D row_features, out vec2 features) {
    vec4 color = vec4(0.0);
    vec4 slopes = vec4(0.0);
    for (int tap = 0; tap < FLIP_TAPS; tap++) {
        int row = clamp(int(gl_FragCoord.y) + tap - FLIP_RADIUS, 0, textureSize(row_colors, 0).y - 1);
        ivec2 pixel = ivec2(gl_FragCoord.x, row);
        color += filters.colors[tap] * texelFetch(row_colors, pixel, 0);
        slopes += filters.features[tap].xyxz * texelFetch(row_features, pixel, 0).yxzx;
    }
    features = vec2(length(slopes.xy), length(slopes.zw));
    vec3 xyz = vec3(color.x + color.y, color.x, color.x - color.z - color.w);
    return perceived(clamp(inverse(XYZ_FROM_RGB) * xyz, 0.0, 1.0));
}

void main() {
    vec2 reference, test;
    float apart = color_distance(filtered(reference_colors, reference_features, reference),
                                 filtered(test_colors, test_features, test));
    float share = apart / color_distance(perceived(vec3(0.0, 1.0, 0.0)), perceived(vec3(0.0, 0.0, 1.0)));
    float in_color = share < KNEE_SHARE ? KNEE_ERROR * share / KNEE_SHARE
                                        : mix(KNEE_ERROR, 1.0, (share - KNEE_SHARE) / (1.0 - KNEE_SHARE));
    vec2 changes = abs(reference - test);
    float in_features = pow(max(changes.x, changes.y) / sqrt(2.0) + 1e-20, FEATURE_POWER);
    float amount = saturate(pow(in_color, 1.0 - in_features));
    error = vec4(texelFetch(ramp, ivec2(255.0 * amount + 0.5, 0), 0).rgb, amount);
}
