// The hit of a fragment, from what `mesh.vert` gives it.
#ifndef HIT_FROM_VARYINGS_GLSL
#define HIT_FROM_VARYINGS_GLSL

#include "lib/deform.glsl"
#include "lib/hit.glsl"
#include "lib/surface_gradient.glsl"
#include "lib/view.glsl"

#define DEFORMER_OF(number) deformer

layout(location = 0) in vec4 position_and_scale;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) flat in vec3 instance_tint;
layout(location = 6) in vec3 solid_position;
layout(location = 7) flat in uint material_number;
layout(location = 8) in vec4 more_uvs[MORE_UV_PAIRS];

Uvs with_steps(vec4 value) {
    return Uvs(value, dFdx(value), dFdy(value));
}

Hit fragment_hit() {
    Hit hit;
    hit.material = material_of(material_number);
    hit.attributes = ATTRIBUTES;
    hit.position = position_and_scale.xyz;
    hit.position_steps = mat2x3(dFdx(hit.position), dFdy(hit.position));
    hit.to_viewer = to_viewer(hit.position);
    hit.geometric_normal = normal_across(hit.position_steps);
    hit.is_front = gl_FrontFacing;
    hit.normal = vertex_normal;
    hit.tangent = (VARIED & TANGENTS) != 0 ? vertex_tangent : vec4(0.0);
    hit.uvs[0] = with_steps((VARIED & (UVS | SECOND_UVS_ALONE)) != 0 ? uvs : vec4(0.0));
    for (uint pair = 0; pair < ((VARIED & MORE_UVS) != 0 ? MORE_UV_PAIRS : 0); pair++) {
        hit.uvs[1 + pair] = with_steps(more_uvs[pair]);
    }
    hit.color = (VARIED & COLORS) != 0 ? vertex_color : vec4(1.0);
    hit.tint = instance_tint;
    hit.solid_position = VARIES_SOLID_POSITION ? solid_position : vec3(0.0);
    hit.solid_steps = mat2x3(dFdx(hit.solid_position), dFdy(hit.solid_position));
    hit.thickness_scale = position_and_scale.w;
    hit.has_waves = DEFORMATION == WAVES;
    hit.deformer = 0;
    return hit;
}

#endif
