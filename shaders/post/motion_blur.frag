// Motion blur, step 4, after McGuire and others, "A Reconstruction Filter for Plausible Motion Blur", 2012. For each of
// some moments across the shutter, it asks what will be in the pixel then: more of its own surface, or something nearer
// that arrives along the tile's streak.
#version 460

#include "lib/math.glsl"
#include "post/finite.glsl"

const float PIXELS_PER_MOMENT = 1.5;
const float MOST_MOMENTS = 24.0;

// A surface arrives if it misses the pixel by under a pixel and this share of its way.
const float AIM = 0.35;
// As a share of the distance. Surfaces within it are the same one.
const float SAME_DISTANCE = 0.02;

layout(set = 0, binding = 0) uniform sampler2D hdr;
layout(set = 0, binding = 1) uniform sampler2D streaks;
layout(set = 0, binding = 2) uniform sampler2D reaching;

layout(push_constant) uniform Tiles {
    vec2 pixels_per_tile;
};

layout(location = 0) out vec4 radiance;

// Its streak, and its distance.
vec3 surface_at(vec2 place) {
    return textureLod(streaks, place / vec2(textureSize(hdr, 0)), 0.0).xyz;
}

bool arrives(vec3 surface, vec2 streak, float moment) {
    return moment * distance(surface.xy, streak) < 1.0 + AIM * moment * length(streak);
}

void main() {
    vec2 here = gl_FragCoord.xy;
    // Near a tile's border some pixels ask its neighbour, so that the border does not show.
    vec2 noise = vec2(ordered_noise(uvec2(here)), ordered_noise(uvec2(here.yx) + uvec2(1, 2)));
    vec2 tile = here / pixels_per_tile + 0.5 * (noise.yx - 0.5);
    vec2 fastest = textureLod(reaching, tile / vec2(textureSize(reaching, 0)), 0.0).xy;
    vec3 own = surface_at(here);
    float span = max(length(fastest), length(own.xy));
    if (span < 0.25) {
        radiance = texelFetch(hdr, ivec2(here), 0);
        return;
    }
    float moments = min(ceil(span / PIXELS_PER_MOMENT), MOST_MOMENTS);
    // Where moments are too few to touch, noise hides the steps between them.
    float start = mix(0.5, noise.x, saturate(span / moments - PIXELS_PER_MOMENT));
    vec3 sum = vec3(0.0);
    for (float i = 0.0; i < moments; i++) {
        float moment = (i + start) / moments;
        vec2 source = here - moment * own.xy;
        vec3 follower = surface_at(source);
        // If the own surface ends, what lies beside it stands for what it uncovers. If it is hidden, it goes on.
        bool is_hidden = !arrives(follower, own.xy, moment) && follower.z < own.z;
        float to_beat = is_hidden ? own.z : arrives(follower, own.xy, moment) ? follower.z : 1e9;
        source = is_hidden ? here : source;
        // What the tile's streak finds may have another, as the parts of a wheel do. That one is tried.
        vec2 guess = surface_at(here - moment * fastest).xy;
        vec3 other = surface_at(here - moment * guess);
        if (arrives(other, guess, moment) && other.z < to_beat - SAME_DISTANCE * abs(to_beat)) {
            source = here - moment * guess;
        }
        sum += finite_or_black(textureLod(hdr, source / vec2(textureSize(hdr, 0)), 0.0).rgb);
    }
    radiance = vec4(sum / moments, 1.0);
}
