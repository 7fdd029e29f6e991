// Keeps each pixel's nearest transparent depths in order, whichever comes first (Liu et al., "FreePipe", 2010).
#ifndef LAYER_DEPTH_GLSL
#define LAYER_DEPTH_GLSL

layout(early_fragment_tests) in;

layout(set = 0, binding = 2, r32ui) uniform uimage2DArray depths;

void insert_depth() {
    uint depth = floatBitsToUint(gl_FragCoord.z);
    for (int slot = 0; slot < imageSize(depths).z && depth != 0; slot++) {
        depth = min(depth, imageAtomicMax(depths, ivec3(gl_FragCoord.xy, slot), depth));
    }
}

#endif
