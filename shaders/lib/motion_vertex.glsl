// How far a mesh's vertex has come since the last frame. Include it before anything else that deforms.
#ifndef MOTION_VERTEX_GLSL
#define MOTION_VERTEX_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/deformer.glsl"

layout(constant_id = 340) const bool IS_MOVER = false; // Only these have a last transform.

layout(set = 3, binding = 40) readonly buffer LastTransforms {
    vec4 last_rows[]; // Three to a slot.
};

layout(set = 3, binding = 41) uniform LastDeformer {
    Deformer last_deformer;
};

layout(set = 3, binding = 42) uniform texture2D last_field;

layout(location = 13) in vec3 last_position;
layout(location = 14) in vec3 last_normal;

bool looks_back = false;

#define TIMED(member) (looks_back ? last_deformer.member : deformer.member)
#define FIELD(texel) (looks_back ? texelFetch(last_field, texel, 0) : texelFetch(field, texel, 0))

#include "lib/mesh_vertex.glsl"

vec3 deformed(const Placement placement, vec3 local, vec3 normal) {
    vec3 position = place(placement, local);
    return DEFORMATION == RIGID ? position : position + deform_placed(slot, placement, position, normal).offset;
}

vec3 travel() {
    Placement placement = placement_of(slot);
    vec3 now = deformed(placement, local_position, local_normal);
    if (IS_MOVER) {
        mat4x3 transform = transpose(mat3x4(last_rows[3 * slot], last_rows[3 * slot + 1], last_rows[3 * slot + 2]));
        placement = Placement(mat3(transform), transform[3] - view.origin);
    }
    looks_back = true;
    vec3 then = deformed(placement, last_position, last_normal);
    looks_back = false;
    return now - then;
}

#endif
