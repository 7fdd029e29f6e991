// Motion blur, step 1: how far each pixel's surface moves while the shutter is open, in pixels of the image that is
// blurred, and its distance.
#version 460

// Anti-aliasing mixes a surface into the pixels beside it, which then have to go with it.
layout(constant_id = 0) const bool DILATES = false;

layout(set = 0, binding = 0) uniform sampler2D motion;

layout(push_constant) uniform Shutter {
    float shutter;
    float longest;
};

layout(location = 0) out vec4 streak;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 nearest = texelFetch(motion, pixel, 0).xyz;
    for (int i = 0; i < (DILATES ? 4 : 0); i++) {
        ivec2 corner = clamp(pixel + 2 * ivec2(i % 2, i / 2) - 1, ivec2(0), textureSize(motion, 0) - 1);
        vec3 other = texelFetch(motion, corner, 0).xyz;
        nearest = other.z < nearest.z ? other : nearest;
    }
    vec2 way = nearest.xy * shutter;
    streak = vec4(way * min(longest / max(length(way), 1e-6), 1.0), nearest.z, 0.0);
}
