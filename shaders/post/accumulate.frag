// One view's share of a mean.
#version 460

layout(set = 0, binding = 0) uniform sampler2D hdr;

layout(push_constant) uniform Share {
    float share;
};

layout(location = 0) out vec4 added;

void main() {
    added = texelFetch(hdr, ivec2(gl_FragCoord.xy), 0) * share;
}
