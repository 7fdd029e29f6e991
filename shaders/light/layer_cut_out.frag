// The depth of a transparent surface that is not everywhere.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/fragment_surface.glsl"
#include "light/layer_depth.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;

void main() {
    keep_transparent_part(fragment_surface(fragment_hit()), IS_BLENDED);
    insert_depth();
}
