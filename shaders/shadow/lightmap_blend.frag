// Blends the two keys around the light's place on its path, for one receiver's pixels.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "shadow/lightmap.glsl"

layout(set = 0, binding = 2) uniform sampler2DArray lightmaps;

layout(location = 3) in vec4 uvs;
layout(location = 0) out float hidden;

void main() {
    vec2 uv = clamp(uvs.zw, 0.0, 1.0) * cell.xy + cell.zw;
    float earlier = textureLod(lightmaps, vec3(uv, keys.x), 0.0).r;
    hidden = mix(earlier, textureLod(lightmaps, vec3(uv, keys.y), 0.0).r, keys.z);
}
