// Depth in shadow maps. It is reversed: 1 is nearest to the light, and 0 is what an empty texel holds.
#ifndef SHADOW_DEPTH_GLSL
#define SHADOW_DEPTH_GLSL

// A spot or cube map's near plane, as a share of the distance to its farthest caster.
const float NEAR_SHARE = 1e-4;

// Falls from 1 to 0 in proportion to distance, as a directional light's depth does by itself.
float linear_from_perspective(float depth) {
    return max(1.0 - NEAR_SHARE / max(depth, 1e-20), 0.0);
}

// How far to lift a point off its surface so that the texels within `texels` of it do not shadow it.
// The maps' slope bias covers one texel more.
vec3 lift(vec3 normal, vec3 to_light, float texels) {
    float cosine = dot(normal, to_light);
    return normal * (0.1 + texels * sqrt(max(1.0 - cosine * cosine, 0.0)));
}

// Light that grazes more than this gets no more bias.
const float LEAST_COSINE = 0.5;

// Raises a point by `stray` above its surface. As far as it can it moves towards the light, which leaves shadows where
// they are.
vec3 clear_of_levels(vec3 normal, vec3 l, float stray) {
    float cosine = max(dot(normal, l), 0.0);
    return stray * (l / max(cosine, LEAST_COSINE) + normal * max(1.0 - cosine / LEAST_COSINE, 0.0));
}

#endif
