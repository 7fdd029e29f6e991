// A vertex's deformation as it is stored: the offset in full, and the gradient in half floats.
#ifndef DEFORMED_VERTEX_GLSL
#define DEFORMED_VERTEX_GLSL

#include "lib/deformer.glsl"

struct DeformedVertex {
    vec3 offset;
    float last_gradient;
    uvec4 gradient;
};

DeformedVertex pack_deformation(const Deformation it) {
    mat3 g = it.gradient;
    uvec4 pairs = uvec4(packHalf2x16(g[0].xy), packHalf2x16(g[1].xy), packHalf2x16(g[2].xy),
                        packHalf2x16(vec2(g[0].z, g[1].z)));
    return DeformedVertex(it.offset, g[2].z, pairs);
}

Deformation unpack_deformation(const DeformedVertex it) {
    vec2 z = unpackHalf2x16(it.gradient.w);
    return Deformation(it.offset, mat3(unpackHalf2x16(it.gradient.x), z.x, unpackHalf2x16(it.gradient.y), z.y,
                                       unpackHalf2x16(it.gradient.z), it.last_gradient));
}

#endif
