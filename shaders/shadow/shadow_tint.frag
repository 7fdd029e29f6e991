// A translucent caster absorbs its share of what is left, and leaves how near it is in alpha, which blends by maximum.
#version 460
#pragma vertex_shader(geometry/mesh.vert)

#include "lib/shadow_depth.glsl"
#include "lib/surface.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;

layout(location = 0) out vec4 tint;

void main() {
    Surface s = surface();
    cut_out(s);
    vec3 through = IS_BLENDED           ? mix(vec3(1.0), s.base_color, s.alpha)
                 : REFLECTANCE == GLASS ? s.base_color
                                        : s.base_color * s.transmission * (1.0 - s.metallic);
    tint = vec4(1.0 - through, linear_from_perspective(gl_FragCoord.z));
}
