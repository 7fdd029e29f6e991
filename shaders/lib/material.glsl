// One material's factors and maps. There is a descriptor set for each, and a pipeline for each set of features.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

// In the order of `asset::Map`.
const uint BASE_COLOR_MAP = 0;
const uint METALLIC_ROUGHNESS_MAP = 1;
const uint NORMAL_MAP = 2;
const uint OCCLUSION_MAP = 3;
const uint EMISSIVE_MAP = 4;
const uint SPECULAR_MAP = 5;
const uint SPECULAR_COLOR_MAP = 6;
const uint CLEARCOAT_MAP = 7;
const uint CLEARCOAT_ROUGHNESS_MAP = 8;
const uint CLEARCOAT_NORMAL_MAP = 9;
const uint SHEEN_COLOR_MAP = 10;
const uint SHEEN_ROUGHNESS_MAP = 11;
const uint TRANSMISSION_MAP = 12;
const uint THICKNESS_MAP = 13;
const uint GLOSS_MAP = 14;
const uint OPACITY_MAP = 15;
const uint HEIGHT_MAP = 16;
const uint MAP_COUNT = 17;

const uint MICROFACET = 0;
const uint PHONG = 1;
const uint GLASS = 2;
const uint FILM = 3;

// In the order of `settings::HeightMode`.
const uint FLAT = 1;
const uint PARALLAX = 2;
const uint RELIEF = 3;

const uint MAX_SOLID_COLORS = 6;

layout(constant_id = 200) const uint PRESENT_MAPS = 0; // One bit for each.
layout(constant_id = 201) const bool OCCLUSION_IS_PACKED = false; // In the metallic-roughness map's red.
layout(constant_id = 202) const bool IS_CUT_OUT = false;
layout(constant_id = 203) const bool IS_UNLIT = false;
layout(constant_id = 204) const bool IS_FLAT = false; // The mesh has no normals.
layout(constant_id = 205) const bool HAS_CLEARCOAT = false;
layout(constant_id = 206) const bool HAS_SHEEN = false;
layout(constant_id = 207) const bool HAS_TRANSMISSION = false;
layout(constant_id = 208) const uint REFLECTANCE = MICROFACET;
layout(constant_id = 209) const uint HEIGHT_MODE = FLAT;
layout(constant_id = 210) const uint HEIGHT_STEPS = 1;
layout(constant_id = 211) const bool HAS_HORIZONS = false;
layout(constant_id = 212) const uint SOLID = 0; // See `solid.glsl`.
layout(constant_id = 213) const bool IS_TRIPLANAR = false;
layout(constant_id = 214) const bool IS_DITHERED = false;
layout(constant_id = 215) const bool FADES_NEAR_CAMERA = false;
layout(constant_id = 216) const bool LACKS_TANGENTS = false;
layout(constant_id = 217) const bool FILTERS_HIGHLIGHTS = false;
layout(constant_id = 218) const uint SURFACE_SNIPPET = 0; // See `glsl::Variants`.
layout(constant_id = 219) const bool HAS_VERTEX_COLORS = false;
layout(constant_id = 220) const bool HAS_LEVELS = false; // Of detail.

// u and v, each as a weighted sum of a pair of UV sets plus an offset.
struct UvMapping {
    vec4 u;
    vec4 v;
    vec2 offset;
    uint pair;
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

layout(set = 2, binding = 0) uniform MaterialFactors {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    vec3 specular_color;
    float specular;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 absorption; // Per metre.
    float thickness;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    float transmission;
    float ior;
    float shininess;
    float height_depth; // In metres.
    float rainbow;
    vec2 film_thickness; // In nanometres.
    vec4 clearcoat_turn; // From the axes of its normal map to those of the base's, which the tangents follow.
    SolidFactors solid;
    UvMapping mappings[MAP_COUNT];
} factors;

layout(set = 2, binding = 1) uniform sampler2D maps[MAP_COUNT];
layout(set = 2, binding = 2) uniform sampler3D horizons;

bool has_map(uint map) {
    return (PRESENT_MAPS & (1u << map)) != 0;
}

vec2 map_step(uint map, vec4 uvs) {
    return vec2(dot(factors.mappings[map].u, uvs), dot(factors.mappings[map].v, uvs));
}

vec2 map_uv(uint map, vec4 uvs) {
    return map_step(map, uvs) + factors.mappings[map].offset;
}

#endif
