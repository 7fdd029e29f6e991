// Keeps each pixel's nearest transparent depths in order, whichever comes first (Liu et al., "FreePipe", 2010).
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/fragment_surface.glsl"

layout(early_fragment_tests) in;

layout(constant_id = 0) const bool IS_BLENDED = false;

layout(set = 0, binding = 2, r32ui) uniform uimage2DArray depths;

void main() {
    keep_transparent_part(fragment_surface(fragment_hit()), IS_BLENDED);
    uint depth = floatBitsToUint(gl_FragCoord.z);
    for (int slot = 0; slot < imageSize(depths).z && depth != 0; slot++) {
        depth = min(depth, imageAtomicMax(depths, ivec3(gl_FragCoord.xy, slot), depth));
    }
}
