// Puts a vertex in the world and deforms it. Drawn meshes and shadow volumes both ask here, so that they agree.
#ifndef PLACED_VERTEX_GLSL
#define PLACED_VERTEX_GLSL

#include "lib/deform.glsl"
#include "lib/instance.glsl"

// `position` is placed already. A mesh without normals moves away from the middle of its box.
Deformation deform_placed(uint slot, const Placement placement, vec3 position, vec3 local_normal) {
    vec3 outward = local_normal == vec3(0.0) ? position - place(placement, instances[slot].center)
                                             : normal_matrix(placement.linear) * local_normal;
    float height = position.y - placement.translation.y - instances[slot].root;
    return deform(Vertex(position + view.origin, safe_normalize(outward), height));
}

#endif
