// Applies one tile of a virtual map to the screen mask. Only pixels that it changes pass, so a query can count them
// (Giegl and Wimmer, "Queried Virtual Shadow Maps", 2007).
#version 460

#include "lib/gbuffer.glsl"
#include "lib/shadow_depth.glsl"

layout(set = 0, binding = 1) uniform sampler2D depths;
layout(set = 0, binding = 2) uniform sampler2D materials;
layout(set = 0, binding = 3) uniform sampler2D tile;
layout(set = 0, binding = 4) uniform sampler2D earlier_mask;

layout(push_constant) uniform Tile {
    mat4 map_from_world;
    vec3 to_light;
    float texel;
    uint channel;
    float caster_error;   // How far levels of detail may stray, in texels,
    float receiver_error; // and in metres where the clip position's w is 1.
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 mask;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 position = position_at(uv, texelFetch(depths, pixel, 0).r);
    vec4 material = texelFetch(materials, pixel, 0);
    vec3 normal = decode_normal(material.gb);
    if (has_levels(material)) {
        float stray = max(caster_error * texel, receiver_error * (view.clip_from_world * vec4(position, 1.0)).w);
        position += clear_of_levels(normal, to_light, stray);
    }
    vec3 point = (map_from_world * vec4(position + lift(normal, to_light, 0.75) * texel, 1.0)).xyz;
    bool is_outside = any(lessThan(point.xy, vec2(0.0))) || any(greaterThanEqual(point.xy, vec2(1.0)));
    // A surface that faces away is dark anyway, and must not make a tile split.
    if (is_outside || dot(normal, to_light) < -0.3) {
        discard;
    }
    float shadowed = float(saturate(point.z) < textureLod(tile, point.xy, 0.0).r);
    if (shadowed == texelFetch(earlier_mask, pixel, 0)[channel]) {
        discard;
    }
    mask = vec4(shadowed);
}
