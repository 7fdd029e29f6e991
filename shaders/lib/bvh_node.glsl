// A node with up to eight children, whose boxes have 8 bits a side (Ylitie et al., "Efficient Incoherent Ray Traversal
// on GPUs Through Compressed Wide BVHs", 2017). The layout is that of the `obvhs` crate.
#ifndef BVH_NODE_GLSL
#define BVH_NODE_GLSL

struct BvhNode {
    vec3 corner;
    uint exponents_and_inner; // A byte for the grid's step along each axis, then a bit for each child that is a node.
    uint first_child;
    uint first_leaf;
    // A byte for each child, which is 0 if it is missing. Its top 3 bits count leaves in unary, and the rest is the
    // first of them. For a node they are 1, and 24 plus its place.
    uvec2 children;
    uvec4 x; // A byte for each child's low side, then for each one's high side.
    uvec4 y;
    uvec4 z;
};

uvec4 bytes_of(uint word) {
    return uvec4(word) >> uvec4(0, 8, 16, 24) & 0xff;
}

vec3 grid_step(uint exponents) {
    return uintBitsToFloat(bytes_of(exponents).xyz << 23);
}

#endif
