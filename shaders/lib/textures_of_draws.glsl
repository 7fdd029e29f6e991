// The part of `textures.glsl` for a draw, whose materials all have the same samplers.

#define SLOTS_WITH(map) (map < SLOTS_PER_WORD ? FIRST_SLOTS : map < 2 * SLOTS_PER_WORD ? MORE_SLOTS : LAST_SLOTS)
#define SAMPLER_OF(map) samplers[(SLOTS_WITH(map) >> (SLOT_BITS * (map % SLOTS_PER_WORD))) % SAMPLER_SLOTS]
#define MIP_BIAS (-0.25 * float(MIP_BIAS_QUARTERS))

#ifdef HAS_DESCRIPTOR_INDEXING
#define TEXTURE_PARAMETERS const MaterialMap map, sampler filtering
#define TEXTURE_ARGUMENTS map, filtering
#define TEXTURE_OF(m, which) map_of(m, which), SAMPLER_OF(which)
#define COMBINED nonuniformEXT(sampler2D(textures[nonuniformEXT(map.image)], filtering))
#else
#define TEXTURE_PARAMETERS const MaterialMap map, texture2D image, sampler filtering
#define TEXTURE_ARGUMENTS map, image, filtering
#define TEXTURE_OF(m, which) map_of(m, which), textures[which], SAMPLER_OF(which)
#define COMBINED sampler2D(image, filtering)
#endif

vec4 read_texture(TEXTURE_PARAMETERS, const TexturePlace at) {
    return MIP_BIAS_QUARTERS == 0 ? texture(COMBINED, at.uv) : texture(COMBINED, at.uv, MIP_BIAS);
}

vec4 read_texture_grad(TEXTURE_PARAMETERS, const TexturePlace at) {
    return textureGrad(COMBINED, at.uv, at.dx * exp2(MIP_BIAS), at.dy * exp2(MIP_BIAS));
}

vec4 read_texture_lod(TEXTURE_PARAMETERS, vec2 uv, float level) {
    return textureLod(COMBINED, uv, level);
}

vec2 texture_size(TEXTURE_PARAMETERS) {
    return vec2(textureSize(COMBINED, 0));
}
