// Depth of field, step 3: each texel gathers the discs that cover it. The foreground's add up to its opacity, so it
// spreads over what is behind. Both outputs are premultiplied.
#version 460

#include "lib/math.glsl"
#include "post/lens.glsl"

layout(set = 0, binding = 0) uniform sampler2D far;
layout(set = 0, binding = 1) uniform sampler2D near;
layout(set = 0, binding = 2) uniform sampler2D reaches;

layout(push_constant) uniform Tiling {
    int side;
};

layout(location = 0) out vec4 behind;
layout(location = 1) out vec4 in_front;

vec4 texel(sampler2D image, ivec2 place) {
    return texelFetch(image, clamp(place, ivec2(0), textureSize(image, 0) - 1), 0);
}

// The share of a disc's light that lands on a texel so far from its middle.
float share(float radius, float distance) {
    return saturate(radius + 0.5 - distance) / max(PI * (radius * radius + 1.0 / 12.0), 1.0);
}

// No disc counts as wider than this texel's own, so the background stays off what is nearer and sharper.
vec4 gather_far(ivec2 here, float radius) {
    vec4 sum = vec4(0.0);
    int extent = int(radius + 0.5);
    for (int y = -extent; y <= extent; y++) {
        int half_row = int(sqrt(square(radius + 0.5) - float(y * y)));
        for (int x = -half_row; x <= half_row; x++) {
            vec4 other = texel(far, here + ivec2(x, y));
            sum += vec4(other.rgb, 1.0) * blurriness(other.a) * share(min(other.a, radius), length(vec2(x, y)));
        }
    }
    return sum;
}

// `around` adds up what is not foreground, to stand for what the foreground hides.
vec4 gather_near(ivec2 here, float reach, out vec4 around) {
    vec4 sum = around = vec4(0.0);
    int extent = int(reach + 0.5);
    for (int y = -extent; y <= extent; y++) {
        int half_row = int(sqrt(square(reach + 0.5) - float(y * y)));
        for (int x = -half_row; x <= half_row; x++) {
            vec4 other = texel(near, here + ivec2(x, y));
            float distance = length(vec2(x, y));
            sum += vec4(other.rgb, 1.0) * blurriness(other.a) * share(other.a, distance);
            if (other.a == 0.0) {
                around += vec4(texel(far, here + ivec2(x, y)).rgb, 1.0) / square(1.0 + distance * distance);
            }
        }
    }
    return sum;
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 own_far = texelFetch(far, here, 0);
    vec4 own_near = texelFetch(near, here, 0);
    float reach = 0.0;
    for (int i = 0; i < 9; i++) {
        reach = max(reach, texel(reaches, here / side + ivec2(i % 3, i / 3) - 1).r);
    }
    behind = own_far.a > 0.0 ? gather_far(here, own_far.a) : vec4(0.0);
    in_front = vec4(0.0);
    if (reach > 0.0) {
        vec4 around;
        in_front = gather_near(here, reach, around);
        if (own_near.a > 0.0 && behind.a == 0.0) {
            behind = around.a > 0.0 ? around : in_front;
        }
        in_front /= max(in_front.a, 1.0);
    }
    behind = behind.a > 0.0 ? behind / behind.a : vec4(0.0);
}
