// The part of `textures.glsl` for a draw, whose materials all have the same samplers.

#define SLOTS_WITH(map) (map < SLOTS_PER_WORD ? FIRST_SLOTS : MORE_SLOTS)
#define SAMPLER_OF(map) samplers[(SLOTS_WITH(map) >> (SLOT_BITS * (map % SLOTS_PER_WORD))) % SAMPLER_SLOTS]

#ifdef HAS_DESCRIPTOR_INDEXING
#define Image uint
#define IMAGE_OF(m, map) FACTOR(m, maps[map].image)
#define COMBINED sampler2D(textures[image], filtering)
#define DIVERGENT nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], filtering))
#else
#define Image texture2D
#define IMAGE_OF(m, map) textures[map]
#define COMBINED sampler2D(image, filtering)
#define DIVERGENT COMBINED
#endif

vec4 read_texture(Image image, sampler filtering, TexturePlace at) {
    return IS_MERGED ? texture(DIVERGENT, at.uv) : texture(COMBINED, at.uv);
}

vec4 read_texture_grad(Image image, sampler filtering, TexturePlace at) {
    return IS_MERGED ? textureGrad(DIVERGENT, at.uv, at.dx, at.dy) : textureGrad(COMBINED, at.uv, at.dx, at.dy);
}

vec4 read_texture_lod(Image image, sampler filtering, vec2 uv, float level) {
    return IS_MERGED ? textureLod(DIVERGENT, uv, level) : textureLod(COMBINED, uv, level);
}

vec2 texture_size(Image image, sampler filtering) {
    return vec2(IS_MERGED ? textureSize(DIVERGENT, 0) : textureSize(COMBINED, 0));
}

#undef Image

#define READ_TEXTURE(m, map, place) read_texture(IMAGE_OF(m, map), SAMPLER_OF(map), place)
#define READ_TEXTURE_GRAD(m, map, place) read_texture_grad(IMAGE_OF(m, map), SAMPLER_OF(map), place)
#define READ_TEXTURE_LOD(m, map, uv, level) read_texture_lod(IMAGE_OF(m, map), SAMPLER_OF(map), uv, level)
#define TEXTURE_SIZE(m, map) texture_size(IMAGE_OF(m, map), SAMPLER_OF(map))
