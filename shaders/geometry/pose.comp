// Morphs and skins vertices, as glTF defines it, into an ordinary vertex buffer. Each row of the dispatch is one mesh.
#version 460

#include "lib/math.glsl"

layout(local_size_x = 64) in;

const uint NO_SKIN = 0xffffffffu;

struct RestVertex {
    vec4 tangent;
    vec4 weights;
    vec3 position;
    uint joints_low; // Two 16-bit indices each.
    vec3 normal;
    uint joints_high;
};

// Four joints of a vertex, after its first four.
struct Influences {
    vec4 weights;
    uvec4 joints;
};

struct PoseJob {
    uint first_rest;
    uint first_posed;
    uint vertex_count;
    uint first_joint;
    uint first_influences;
    uint more_influences; // For each vertex.
    uint first_morph;
    uint morph_end;
};

// A target whose weight is not zero.
struct ActiveMorph {
    uint first_offset;
    float weight;
};

layout(set = 0, binding = 0) readonly buffer Rest {
    RestVertex rest[];
};

// Nine floats for each vertex of each target: position, normal and tangent.
layout(set = 0, binding = 1) readonly buffer MorphOffsets {
    float morph_offsets[];
};

layout(set = 0, binding = 2) readonly buffer Jobs {
    PoseJob jobs[];
};

// Three rows for each joint.
layout(set = 0, binding = 3) readonly buffer Joints {
    vec4 joints[];
};

layout(set = 0, binding = 4) readonly buffer Morphs {
    ActiveMorph morphs[];
};

layout(set = 0, binding = 5) writeonly buffer Positions {
    float positions[];
};

// Normal and tangent, as four 16-bit snorms each.
layout(set = 0, binding = 6) writeonly buffer Frames {
    uvec4 frames[];
};

layout(set = 0, binding = 7) readonly buffer MoreInfluences {
    Influences influences[];
};

vec3 offset_at(uint index) {
    return vec3(morph_offsets[index], morph_offsets[index + 1], morph_offsets[index + 2]);
}

mat3x4 weighted_sum(uvec4 indices, vec4 weights) {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        uint row = 3 * indices[i];
        rows += weights[i] * mat3x4(joints[row], joints[row + 1], joints[row + 2]);
    }
    return rows;
}

void skin(inout RestVertex v, const PoseJob job, uint vertex) {
    uvec4 indices = uvec4(v.joints_low, v.joints_low >> 16, v.joints_high, v.joints_high >> 16) & 0xffffu;
    mat3x4 rows = weighted_sum(job.first_joint + indices, v.weights);
    for (uint i = 0; i < job.more_influences; i++) {
        Influences more = influences[job.first_influences + vertex * job.more_influences + i];
        rows += weighted_sum(job.first_joint + more.joints, more.weights);
    }
    mat3 linear = transpose(mat3(rows));
    v.position = vec4(v.position, 1.0) * rows;
    v.normal = normal_matrix(linear) * v.normal;
    v.tangent = vec4(linear * v.tangent.xyz, determinant(linear) < 0.0 ? -v.tangent.w : v.tangent.w);
}

void main() {
    PoseJob job = jobs[gl_WorkGroupID.y];
    uint vertex = gl_GlobalInvocationID.x;
    if (vertex >= job.vertex_count) {
        return;
    }
    RestVertex v = rest[job.first_rest + vertex];
    for (uint i = job.first_morph; i < job.morph_end; i++) {
        uint offsets = 9 * (morphs[i].first_offset + vertex);
        v.position += morphs[i].weight * offset_at(offsets);
        v.normal += morphs[i].weight * offset_at(offsets + 3);
        v.tangent.xyz += morphs[i].weight * offset_at(offsets + 6);
    }
    if (job.first_joint != NO_SKIN) {
        skin(v, job, vertex);
    }
    uint posed = job.first_posed + vertex;
    for (int axis = 0; axis < 3; axis++) {
        positions[3 * posed + axis] = v.position[axis];
    }
    vec3 n = safe_normalize(v.normal);
    vec4 t = vec4(safe_normalize(v.tangent.xyz), v.tangent.w);
    frames[posed] = uvec4(packSnorm2x16(n.xy), packSnorm2x16(vec2(n.z, 0.0)), packSnorm2x16(t.xy), packSnorm2x16(t.zw));
}
