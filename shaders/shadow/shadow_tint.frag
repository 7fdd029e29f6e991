// A translucent caster absorbs its share of what is left, and leaves how near it is in alpha, which blends by maximum.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/fragment_surface.glsl"
#include "lib/shadow_depth.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;

layout(location = 0) out vec4 tint;

void main() {
    Surface s = fragment_surface(fragment_hit());
    cut_out(s);
    vec3 through = IS_BLENDED      ? mix(vec3(1.0), s.base_color, s.alpha)
                 : DRAW_HAS(GLASS) ? s.base_color
                                   : s.base_color * s.transmission * (1.0 - s.metallic);
    tint = vec4(1.0 - through, linear_from_perspective(gl_FragCoord.z));
}
