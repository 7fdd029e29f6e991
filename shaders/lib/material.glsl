// The table of materials. A draw's materials all have the same features, which are constants of its pipeline. Under
// `MIXED_MATERIALS` the constants say only what some material has, and the table says which.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "generated/enums.glsl"
#include "generated/material_parameters.glsl"

const uint CUT_OUT = 0x1;
const uint DITHERED = 0x2;
const uint UNLIT = 0x4;
const uint PACKED_OCCLUSION = 0x8; // In the metallic-roughness map's red.
const uint CLEARCOAT = 0x10;
const uint SHEEN = 0x20;
const uint TRANSMISSION = 0x40;
const uint PHONG = 0x80;
const uint GLASS = 0x100;
const uint FILM = 0x200;
const uint PARALLAX = 0x400;
const uint RELIEF = 0x800;
const uint HORIZONS = 0x1000;
const uint TRIPLANAR = 0x2000;
const uint SOLID = 0x4000;
const uint BLENDED = 0x8000;
const uint DOUBLE_SIDED = 0x10000;
const uint BAKED_LIGHT = 0x20000; // A part of a Quake level, whose occlusion map is its lightmap, in sRGB.
// These three are for `transparency=exact`.
const uint OPAQUE_PART = 0x40000; // It is blended, and counts as opaque where its alpha is 1.
const uint THICK = 0x80000;       // It transmits through a volume.
const uint FROSTED = 0x100000;    // It blurs what it transmits.

const uint ANISOTROPY = 0x200000;
const uint IRIDESCENCE = 0x400000;
const uint DISPERSION = 0x800000;
const uint TRANSLUCENT = 0x1000000; // It has diffuse transmission.
const uint CATCHER = 0x2000000;     // The camera sees only the shadows on it.
const uint OWN_SPECULAR = 0x4000000; // It is a dielectric whose reflectance the G-buffer holds.

// The least alpha that 8 bits round to 1.
const float OPAQUE_ALPHA = 0.998;

const uint MAX_SOLID_COLORS = 6;

// In `MaterialMap.flags`, above the number of its UV set.
const uint UV_SET_BITS = 0xf;
const uint CLAMPS_U = 0x10;
const uint CLAMPS_V = 0x20;
const uint MIRRORS_U = 0x40;
const uint MIRRORS_V = 0x80;
const uint MAGNIFIES_NEAREST = 0x100;
const uint MINIFIES_NEAREST = 0x200;
const uint LACKS_MIPS = 0x400;
const uint IS_ENCODED = 0x800; // The image holds sRGB values, but its format does not say so.

layout(constant_id = 200) const uint SURFACE_SNIPPETS = 0; // See `glsl::Variants`.
layout(constant_id = 201) const uint FEATURES = 0;
layout(constant_id = 202) const uint PRESENT_MAPS = 0; // One bit for each.
layout(constant_id = 203) const bool IS_MERGED = false; // The draw has many materials. One alone is bound as a uniform.
layout(constant_id = 204) const uint SOLID_KIND = 0;
layout(constant_id = 205) const uint HEIGHT_STEPS = 1;
layout(constant_id = 206) const uint ATTRIBUTES = 0; // Of the draw's meshes.
layout(constant_id = 207) const bool HAS_LEVELS = false; // Of detail.
layout(constant_id = 208) const bool FADES_NEAR_CAMERA = false;
layout(constant_id = 209) const bool FILTERS_HIGHLIGHTS = false;

struct MaterialMap {
    vec4 turn; // Two columns that, with the offset, take a mesh's UVs to the texture's.
    vec2 offset;
    uint image; // Its number. Without descriptor indexing, its mean as four bytes.
    uint flags;
};

struct SolidFactors {
    vec4 colors[MAX_SOLID_COLORS];
    vec3 offset;
    uint color_count;
    float size;
    float turbulence;
    float bump;
    uint octaves;
};

struct MaterialRow {
    MaterialParameters parameters;
    vec4 clearcoat_turn; // From the axes of its normal map to those of the base's, which the tangents follow.
    vec3 absorption;     // Per metre.
    float alpha_cutoff;
    vec2 film_thickness; // In nanometres.
    float shininess;
    float height_depth; // In metres.
    float rainbow;
    uint solid_kind;
    uint snippet; // Among all that the scene has, from 1.
    uint present_maps;
    uint features;
    uint features_without_uvs;
    SolidFactors solid;
    MaterialMap maps[MAP_COUNT];
};

layout(set = 2, binding = 0) readonly buffer Materials {
    MaterialRow material_rows[];
};

layout(set = 2, binding = 1) uniform texture3D horizons;

// Not beside the textures: a driver may copy a whole set to apply a dynamic offset.
layout(set = 3, binding = 0) uniform BoundMaterial {
    MaterialRow bound_material;
};

struct Material {
    uint number;
    uint features;
    uint maps;
};

#ifdef MIXED_MATERIALS
#define FACTOR(m, field) material_rows[m.number].field

Material material_of(uint number, bool has_uvs) {
    uint features = has_uvs ? material_rows[number].features : material_rows[number].features_without_uvs;
    return Material(number, features, material_rows[number].present_maps);
}
#else
#define FACTOR(m, field) (IS_MERGED ? material_rows[m.number].field : bound_material.field)

Material material_of(uint number) {
    return Material(number, FEATURES, PRESENT_MAPS);
}
#endif

// Not `FACTOR`: for a choice between structs of two layouts, glslang 12 writes invalid SPIR-V.
MaterialMap map_of(const Material m, uint which) {
#ifndef MIXED_MATERIALS
    if (!IS_MERGED) {
        return bound_material.maps[which];
    }
#endif
    return material_rows[m.number].maps[which];
}

#define PARAMETER(m, name) FACTOR(m, parameters.name)

// `HAS` asks for any of them. The constant comes first, so that the code for what no material has compiles away.
#ifdef MIXED_MATERIALS
#define HAS(m, wanted) ((FEATURES & (wanted)) != 0 && (m.features & (wanted)) != 0)
#define HAS_MAP(m, map) ((PRESENT_MAPS >> map & 1) != 0 && (m.maps >> map & 1) != 0)
#else
#define HAS(m, wanted) ((FEATURES & (wanted)) != 0)
#define HAS_MAP(m, map) ((PRESENT_MAPS >> map & 1) != 0)
#endif

#endif
