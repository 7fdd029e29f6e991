// Shadow rays from each pixel of the G-buffer, with a layer for each leading light. One that has a size takes two
// rounds. In the first, neighbours aim one ray each at different points of it. Where they disagree, the second
// sends many.
#version 460

#include "shadow/pixel_rays.glsl"

#include "lib/gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// The pixels this far to each side have between them aimed at 16 points. Most lie on the light's rim, which is what an
// edge hides first, and one in its middle.
const int SURVEY_RADIUS = 2;
const uint SURVEY_POINTS = 16;
const uint RIM_POINTS = 10;
const float INNER_RING = 0.55;

// Some of the surfaces that are shaded forward are lit from behind too.
layout(constant_id = 0) const bool HAS_TRANSLUCENT = false;

layout(set = 0, binding = 1) uniform texture2D depths;
layout(set = 0, binding = 2) uniform texture2D materials;
layout(set = 0, binding = 3) uniform texture2DArray survey;
// Square roots of what is let through, in 8 bits. Alpha is 0 where no surface faces the light.
layout(set = 0, binding = 4, rgba8) writeonly uniform image2DArray lit;

layout(push_constant) uniform Round {
    uvec2 first_row_and_light;
    uint row_end;
    uint ray_count; // 0 in the first round.
};

bool is_in_penumbra(ivec3 place, vec4 own) {
    bool differs = false;
    for (int y = -SURVEY_RADIUS; y <= SURVEY_RADIUS; y++) {
        for (int x = -SURVEY_RADIUS; x <= SURVEY_RADIUS; x++) {
            ivec2 pixel = clamp(place.xy + ivec2(x, y), ivec2(0), imageSize(lit).xy - 1);
            vec4 other = texelFetch(survey, ivec3(pixel, place.z), 0);
            differs = differs || (other.a > 0.0 && max_of(abs(other.rgb - own.rgb)) > 0.1);
        }
    }
    return differs;
}

vec2 survey_point(uint point) {
    if (point < RIM_POINTS) {
        return on_circle(float(point) / float(RIM_POINTS));
    }
    uint inner = point - RIM_POINTS;
    float turn = (float(inner) + 0.25) / float(SURVEY_POINTS - RIM_POINTS - 1);
    return inner == 0 ? vec2(0.0) : INNER_RING * on_circle(turn);
}

vec4 cast_from(ivec3 place) {
    vec2 size = vec2(imageSize(lit).xy);
    vec2 uv = (vec2(place.xy) + 0.5) / size;
    float depth = texelFetch(depths, place.xy, 0).r;
    if (depth == 0.0) {
        return vec4(0.0);
    }
    vec4 material = texelFetch(materials, place.xy, 0);
    vec3 normal = decode_normal(material.gb);
    vec3 l;
    bool is_reached = max_of(arriving(place.z, position_at(uv, depth), l)) > 0.0;
    normal = HAS_TRANSLUCENT && is_left_unshaded(material) ? faceforward(normal, -l, normal) : normal;
    if (!is_reached || (dot(normal, l) <= 0.0 && !is_area(place.z))) {
        return vec4(0.0);
    }
    vec3 start = ray_start(uv, depth, normal, size.y);
    float noise = sub_frame_noise(place.xy, view.sub_frame);
    vec4 sum = vec4(0.0);
    for (uint ray = 0; ray < max(ray_count, 1); ray++) {
        vec2 aim = ray_count == 0 ? survey_point(uint(ordered_noise(place.xy) * SURVEY_POINTS))
                                  : on_disc(ray, ray_count, fract(8.0 * noise + 0.31), noise);
        vec4 found = shadow_ray(place.z, start, normal, aim);
        sum += vec4(found.rgb, 1.0) * found.a;
    }
    return vec4(sqrt(sum.rgb / max(sum.a, 1e-30)), 1.0);
}

void main() {
    ivec3 place = ivec3(gl_GlobalInvocationID) + ivec3(0, first_row_and_light);
    if (place.x >= imageSize(lit).x || place.y >= row_end) {
        return;
    }
    vec4 result = ray_count == 0 ? vec4(0.0) : texelFetch(survey, place, 0);
    if (ray_count == 0 || (result.a > 0.0 && lights[place.z].size > 0.0 && is_in_penumbra(place, result))) {
        result = cast_from(place);
    }
    imageStore(lit, place, result);
}
