// Depth of field, step 1: reduces the image into what lies behind the focus and what lies before it, each with its
// blur radius in alpha. What is sharp enters neither, and so leaves no halo.
#version 460

#include "post/finite.glsl"
#include "post/lens.glsl"

layout(set = 0, binding = 0) uniform sampler2D hdr;
layout(set = 0, binding = 1) uniform sampler2D depths;

layout(set = 0, binding = 2) readonly buffer Focus {
    Lens lens;
};

layout(location = 0) out vec4 far;
layout(location = 1) out vec4 near;

void main() {
    int side = int(lens.reduction);
    vec2 totals = vec2(0.0);
    vec3 sharp = vec3(0.0);
    far = near = vec4(0.0);
    for (int i = 0; i < side * side; i++) {
        ivec2 place = min(ivec2(gl_FragCoord.xy) * side + ivec2(i % side, i / side), textureSize(hdr, 0) - 1);
        vec3 light = finite_or_black(texelFetch(hdr, place, 0).rgb);
        float radius = confusion(lens, texelFetch(depths, place, 0).r);
        vec2 weights = vec2(blurriness(radius), blurriness(-radius));
        far += weights.x * vec4(light, radius);
        near += weights.y * vec4(light, -radius);
        sharp += light;
        totals += weights;
    }
    // A sharp texel keeps its colour, to show through the edge of a blurred foreground.
    far = totals.x > 0.0 ? far / totals.x : vec4(sharp / float(side * side), 0.0);
    near /= max(totals.y, 1e-20);
}
