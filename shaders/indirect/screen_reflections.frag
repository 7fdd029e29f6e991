// Marches each pixel's mirror direction through the depth buffer (McGuire and Mara, "Efficient GPU Screen-Space Ray
// Tracing", 2014), and puts what it meets in the place of the reflection that lighting gave.
#version 460

#include "lib/bsdf.glsl"
#include "lib/gbuffer_read.glsl"
#include "lib/indirect.glsl"

const uint STEPS = 32;
const uint HALVINGS = 5;

// It fades out towards this roughness, and over this share of the picture at its edges.
const float ROUGHEST_MARCH = 0.6;
const float EDGE = 0.05;

// A surface is taken to be this thick, as a share of its distance.
const float THICKNESS = 0.03;

// The lit picture, with mips.
layout(set = 0, binding = 1) uniform texture2D lit;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

// UV and depth, both of which are linear along a ray on the screen.
vec3 on_screen(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return vec3(0.5 * clip.xy / clip.w + 0.5, clip.z / clip.w);
}

ivec2 pixel_at(vec3 point) {
    ivec2 size = textureSize(depths, 0);
    return clamp(ivec2(point.xy * vec2(size)), ivec2(0), size - 1);
}

bool is_hidden(vec3 point) {
    return texelFetch(depths, pixel_at(point), 0).r > point.z;
}

// To the picture's edge, or to the near or the far plane.
vec3 way_on_screen(vec3 position, vec3 direction, vec3 start) {
    vec3 way = on_screen(position + direction * 0.1 * pixel_size(position, 1.0)) - start;
    vec3 room = (step(0.0, way) - start) / mix(way, vec3(1e-20), equal(way, vec3(0.0)));
    return way * min(room.x, min(room.y, room.z));
}

// The light there, and in alpha how far it can be trusted.
vec4 march(const Surface s, vec3 direction) {
    float rows = float(textureSize(depths, 0).y);
    vec3 origin = s.position + s.geometric_normal * 2.0 * pixel_size(s.position, rows);
    vec3 start = on_screen(origin);
    vec3 way = way_on_screen(origin, direction, start);
    float noise = view.sub_frame == 0 ? 1.0 : sub_frame_noise(uvec2(gl_FragCoord.xy), view.sub_frame);
    vec2 span = vec2(0.0);
    bool is_met = false;
    // Steps grow, since what is near shows the most.
    for (uint index = 0; index < STEPS && !is_met; index++) {
        span = vec2(span.y, pow((float(index) + noise) / float(STEPS), 1.5));
        is_met = is_hidden(start + way * span.y);
    }
    if (!is_met) {
        return vec4(0.0);
    }
    for (uint index = 0; index < HALVINGS; index++) {
        float middle = 0.5 * (span.x + span.y);
        span = is_hidden(start + way * middle) ? vec2(span.x, middle) : vec2(middle, span.y);
    }
    vec3 end = start + way * span.y;
    vec3 hit = position_at(end.xy, texelFetch(depths, pixel_at(end), 0).r);
    float behind = distance(hit, position_at(end.xy, max(end.z, 1e-12))) / (THICKNESS * length(hit));
    vec2 margins = min(end.xy, 1.0 - end.xy) / EDGE;
    bool faces_ray = dot(decode_normal(texelFetch(materials, pixel_at(end), 0).gb), direction) < 0.0;
    float blur = 2.0 * square(s.roughness) * distance(hit, origin) / pixel_size(hit, rows);
    return vec4(textureLod(sampler2D(lit, trilinear), end.xy, log2(max(blur, 1.0))).rgb,
                faces_ray ? saturate(2.0 - behind) * saturate(min(margins.x, margins.y)) : 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool has_lobe;
    Surface s = reflecting_surface(pixel, uv, has_lobe);
    vec3 v = to_viewer(s.position);
    vec4 found = has_lobe && s.roughness < ROUGHEST_MARCH ? march(s, reflect(-v, s.normal)) : vec4(0.0);
    if (found.a == 0.0) {
        discard;
    }
    vec3 given = storable(with_sky(surroundings_of(s, v).specular, specular_sky(s.normal, v, s.roughness)));
    float trust = found.a * (1.0 - smoothstep(0.5 * ROUGHEST_MARCH, ROUGHEST_MARCH, s.roughness));
    vec3 weight = specular_albedo(respond(s, v)) * occlusion_left(s.occlusion) * trust;
    radiance = texelFetch(lit, pixel, 0);
    radiance.rgb = clamp(radiance.rgb + weight * (found.rgb - given), 0.0, BRIGHTEST);
}
