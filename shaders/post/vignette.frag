// Darkens the corners as a simple lens does, by the fourth power of the cosine of a ray's angle to the axis.
#version 460

#include "lib/math.glsl"

layout(set = 0, binding = 0) uniform sampler2D image;

layout(push_constant) uniform Vignette {
    float corner_slope;
};

layout(location = 0) out vec4 darkened;

void main() {
    vec2 middle = 0.5 * vec2(textureSize(image, 0));
    float slope = corner_slope * distance(gl_FragCoord.xy, middle) / length(middle);
    vec3 light = linear_from_srgb(texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb);
    darkened = vec4(srgb_from_linear(light / square(1.0 + slope * slope)), 1.0);
}
