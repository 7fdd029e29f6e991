// The vectors of a mesh that is in the depth buffer. The test for equal depth cuts its holes.
#version 460
#pragma vertex_shader(motion/mesh_motion.vert)

#include "motion/vector.glsl"

layout(push_constant) uniform Reaction {
    float reactivity;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 travelled;

layout(location = 0) out vec4 motion;

void main() {
    motion = vec4(motion_of(position, travelled), reactivity);
}
