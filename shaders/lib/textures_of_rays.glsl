// The part of `textures.glsl` for any material at all. A scene can have more samplers than a stage, so two that repeat
// stand in for them. Without descriptor indexing a map is its mean.

const uint SMOOTH_SLOT = 0;
const uint NEAREST_SLOT = 1;

#define TEXTURE_PARAMETERS const MaterialMap map
#define TEXTURE_ARGUMENTS map
#define TEXTURE_OF(m, which) map_of(m, which)
#define read_texture_grad read_texture

#ifdef HAS_DESCRIPTOR_INDEXING
#define COMBINED(slot) nonuniformEXT(sampler2D(textures[nonuniformEXT(map.image)], samplers[slot]))

vec2 texture_size(const MaterialMap map) {
    return vec2(textureSize(COMBINED(SMOOTH_SLOT), 0));
}

vec4 read_stored(const MaterialMap map, const TexturePlace at) {
    vec2 size = texture_size(map);
    float texels = max(length(at.dx * size), length(at.dy * size));
    bool is_nearest = (map.flags & (texels > 1.0 ? MINIFIES_NEAREST : MAGNIFIES_NEAREST)) != 0;
    // Not by textureGrad: lavapipe 26.2 picks wrong mips where neighbouring threads have unlike gradients.
    float level = (map.flags & LACKS_MIPS) != 0 ? 0.0 : log2(max(texels, 1.0));
    bvec2 mirrors = bvec2(map.flags & uvec2(MIRRORS_U, MIRRORS_V));
    bvec2 has_edges = bvec2(map.flags & uvec2(MIRRORS_U | CLAMPS_U, MIRRORS_V | CLAMPS_V));
    vec2 uv = mix(at.uv, 1.0 - abs(mod(at.uv, 2.0) - 1.0), mirrors);
    // The filter must not reach round to the opposite edge.
    vec2 margin = min(0.5 * exp2(ceil(level)) / size, 0.5);
    uv = mix(uv, clamp(uv, margin, 1.0 - margin), has_edges);
    return is_nearest ? textureLod(COMBINED(NEAREST_SLOT), uv, level) : textureLod(COMBINED(SMOOTH_SLOT), uv, level);
}
#else
vec2 texture_size(const MaterialMap map) {
    return vec2(1.0);
}

vec4 read_stored(const MaterialMap map, const TexturePlace at) {
    return unpackUnorm4x8(map.image);
}
#endif

vec4 read_texture(const MaterialMap map, const TexturePlace at) {
    vec4 texel = read_stored(map, at);
    return (map.flags & IS_ENCODED) != 0 ? vec4(linear_from_srgb(texel.rgb), texel.a) : texel;
}

vec4 read_texture_lod(const MaterialMap map, vec2 uv, float level) {
    vec2 reach = exp2(level) / texture_size(map);
    return read_texture(map, TexturePlace(uv, vec2(reach.x, 0.0), vec2(0.0, reach.y)));
}
