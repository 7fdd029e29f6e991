// Blends a material onto whatever the G-buffer holds inside a box (Kim, "Screen Space Decals in Warhammer 40,000:
// Space Marine", 2012).
#version 460
#pragma vertex_shader(geometry/decal.vert)

#include "lib/surface_gradient.glsl"
#include "lib/gbuffer.glsl"
#include "lib/textures.glsl"

// Cosines between a surface and the box's +Y over which the decal comes in. Steeper surfaces would smear it.
const vec2 FACING_FADE = vec2(0.05, 0.25);

// The share of the box's height over which it fades at both ends.
const float END_FADE = 0.1;

// Encoded normals jump between the quarters of their lower half, and cannot be blended below this.
const float LOWEST_BLENDED_NORMAL = -0.3;

layout(set = 0, binding = 2) uniform sampler2D depths;
layout(set = 0, binding = 3) uniform sampler2D materials; // Copies of two of the targets.
layout(set = 0, binding = 4) uniform sampler2D normals;

layout(location = 0) flat in vec3 middle;
layout(location = 1) flat in vec3 instance_tint;
layout(location = 2) flat in uint material_number;
layout(location = 3) flat in mat3 box_from_world;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 material;

// The change of UV to a neighbouring pixel, on the surface's own plane. The neighbour itself may lie far behind it.
vec2 uv_step(vec3 position, vec3 geometric_normal, vec3 neighbour) {
    vec3 v = to_viewer(position);
    vec3 step = neighbour - position;
    step -= v * dot(step, geometric_normal) / max(dot(v, geometric_normal), 0.05);
    return (box_from_world * step).xz;
}

#define READ_DECAL(which) \
    (HAS_MAP(m, which) ? read_texture_grad(TEXTURE_OF(m, which), TexturePlace(uv, dx, dy)) : vec4(1.0))

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 pixel_size = 1.0 / vec2(textureSize(depths, 0));
    vec2 screen = gl_FragCoord.xy * pixel_size;
    float depth = max(texelFetch(depths, pixel, 0).r, 1e-12);
    vec3 position = position_at(screen, depth);
    vec3 inside = box_from_world * (position - middle);
    if (max_of(abs(inside)) > 0.5) {
        discard;
    }
    vec2 encoded_geometric_normal = texelFetch(materials, pixel, 0).gb;
    vec3 geometric_normal = decode_normal(encoded_geometric_normal);
    vec2 uv = inside.xz + 0.5;
    vec2 dx = uv_step(position, geometric_normal, position_at(screen + vec2(pixel_size.x, 0.0), depth));
    vec2 dy = uv_step(position, geometric_normal, position_at(screen + vec2(0.0, pixel_size.y), depth));
    mat3 axes = transpose(box_from_world);

    Material m = material_of(material_number);
    vec4 color = PARAMETER(m, base_color) * READ_DECAL(MAP_BASE_COLOR);
    float alpha = color.a * READ_DECAL(MAP_OPACITY).r;
    alpha = HAS(m, CUT_OUT) ? step(FACTOR(m, alpha_cutoff), alpha) : alpha;
    alpha *= smoothstep(FACING_FADE.x, FACING_FADE.y, dot(geometric_normal, safe_normalize(axes[1])));
    alpha *= saturate((0.5 - abs(inside.y)) / END_FADE);
    albedo = vec4(color.rgb * instance_tint, alpha);
    material = vec4(PARAMETER(m, roughness) * READ_DECAL(MAP_METALLIC_ROUGHNESS).g, encoded_geometric_normal, alpha);
    // The bumps underneath show through, as under paint.
    normal = vec4(0.0);
    if (HAS_MAP(m, MAP_NORMAL)) {
        vec3 under = decode_normal(texelFetch(normals, pixel, 0).rg);
        vec3 texel = READ_DECAL(MAP_NORMAL).rgb;
        vec3 turned = bumped_by_map(under, mat2x3(axes[0], axes[2]), texel, PARAMETER(m, normal_scale));
        float weight = geometric_normal.y > LOWEST_BLENDED_NORMAL ? alpha : step(0.5, alpha);
        normal = vec4(encode_normal(turned), 0.0, weight);
    }
}
