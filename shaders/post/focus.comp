// Eases the focus towards what the ray through the middle of the view has met.
#version 460

#include "post/lens.glsl"

layout(local_size_x = 1) in;

layout(set = 0, binding = 0) uniform sampler2D depths;

layout(set = 0, binding = 1) buffer Focus {
    Lens lens;
};

layout(push_constant) uniform Optics {
    float kept; // The share of the way that is still to go after this frame.
    float near;
    float distance; // 0 is automatic.
    float radius_by_dioptre;
    float widest;
    float reduction;
};

void main() {
    float wanted = distance > 0.0 ? 1.0 / distance : textureLod(depths, vec2(0.5), 0.0).r / near;
    // New memory may hold anything.
    float focus = kept > 0.0 ? mix(wanted, lens.focus, kept) : wanted;
    lens = Lens(focus, focus * near, radius_by_dioptre / near, widest, reduction);
}
