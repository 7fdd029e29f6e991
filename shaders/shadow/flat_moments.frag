// Blurs a cascade or a spot light's map.
#version 460

#include "shadow/moments.glsl"

layout(set = 0, binding = 0) uniform sampler2DArray source;

vec3 read_source(vec2 point) {
    return textureLod(source, vec3(point, layer), 0.0).rgb;
}

void main() {
    blur(1.0 / float(textureSize(source, 0).x));
}
