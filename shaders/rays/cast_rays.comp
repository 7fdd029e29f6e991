// Answers a list of rays from the CPU.
#version 460

#include "lib/trace.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool FINDS_NEAREST = false;

struct CastRay {
    vec3 origin;
    float end;
    vec3 direction;
};

layout(set = 0, binding = 1) readonly buffer Rays {
    CastRay rays[];
};

// The geometric normal and the distance, which is negative for a miss; or else the transmittance.
layout(set = 0, binding = 2) writeonly buffer Answers {
    vec4 answers[];
};

layout(push_constant) uniform List {
    uint count;
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= count) {
        return;
    }
    Segment segment = Segment(rays[index].origin, rays[index].direction, 0.0, rays[index].end);
    if (FINDS_NEAREST) {
        Contact contact;
        Surface s;
        float t = trace_nearest(segment, ANY_INSTANCE, contact, s);
        answers[index] = vec4(s.geometric_normal, t);
    } else {
        answers[index] = vec4(transmittance(segment, ANY_INSTANCE), 1.0);
    }
}
