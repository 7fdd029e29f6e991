// One layer and mip of an image, for the overlay to show.
#version 460

#include "overlay/inspection.glsl"

layout(set = 0, binding = 0) uniform sampler2D image;

layout(push_constant) uniform Inspection {
    vec2 probed_uv;
    float gain;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shown;

void main() {
    shown = displayed(textureLod(image, IS_EXACT ? probed_uv : uv, 0.0), gain);
}
