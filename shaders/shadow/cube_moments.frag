// Blurs one face of a cube. It reads by direction, so the blur runs on across the seams.
#version 460

#include "lib/directions.glsl"
#include "shadow/moments.glsl"

layout(set = 0, binding = 0) uniform samplerCubeArray source;

vec3 read_source(vec2 point) {
    return textureLod(source, vec4(cube_point(point, layer % 6), layer / 6), 0.0).rgb;
}

void main() {
    blur(1.0 / float(textureSize(source, 0).x));
}
