// Reads a material's maps. With descriptor indexing textures go by number, and without it a draw binds its own.
// Such a device indexes images and samplers only by constants, so a macro picks them.
#ifndef TEXTURES_GLSL
#define TEXTURES_GLSL

#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/material.glsl"
#include "lib/math.glsl"

const uint SAMPLER_SLOTS = 8;

// For each map, the slot of its sampler: 3 bits, and 10 maps to a word.
const uint SLOT_BITS = 3;
const uint SLOTS_PER_WORD = 10;
layout(constant_id = 210) const uint FIRST_SLOTS = 0;
layout(constant_id = 211) const uint MORE_SLOTS = 0;
layout(constant_id = 213) const uint LAST_SLOTS = 0;

layout(constant_id = 212) const uint MIP_BIAS_QUARTERS = 0; // Towards finer levels.

layout(set = 2, binding = 10) uniform sampler samplers[SAMPLER_SLOTS];

#ifdef HAS_DESCRIPTOR_INDEXING
layout(set = 2, binding = 11) uniform texture2D textures[];
#else
layout(set = 2, binding = 11) uniform texture2D textures[MAP_COUNT];
#endif

// A place in a texture, and how it changes from one pixel or ray to the next two.
struct TexturePlace {
    vec2 uv;
    vec2 dx;
    vec2 dy;
};

// `TEXTURE_OF(m, which)` gives these their first arguments. A function declares its own as `TEXTURE_PARAMETERS`, among
// which is `map`, and hands them on as `TEXTURE_ARGUMENTS`.
//   read_texture(.., place) may take the changes from the neighbouring fragments.
//   read_texture_grad(.., place) is for a place that jumps between them.
//   read_texture_lod(.., uv, level) and texture_size(..) do what they say.
#ifdef MIXED_MATERIALS
#include "lib/textures_of_rays.glsl"
#else
#include "lib/textures_of_draws.glsl"
#endif

#endif
