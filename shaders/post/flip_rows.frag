// FLIP's filters along the rows of one image.
#version 460

#include "post/flip.glsl"

layout(set = 0, binding = 1) uniform sampler2D image; // In sRGB.

layout(location = 0) out vec4 colors;
layout(location = 1) out vec4 features;

void main() {
    colors = features = vec4(0.0);
    for (int tap = 0; tap < FLIP_TAPS; tap++) {
        int x = clamp(int(gl_FragCoord.x) + tap - FLIP_RADIUS, 0, textureSize(image, 0).x - 1);
        vec3 xyz = XYZ_FROM_RGB * linear_from_srgb(texelFetch(image, ivec2(x, gl_FragCoord.y), 0).rgb);
        colors += filters.colors[tap] * vec4(xyz.y, xyz.x - xyz.y, vec2(xyz.y - xyz.z));
        features += filters.features[tap] * xyz.y;
    }
}
