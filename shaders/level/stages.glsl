// What both ends of the pipeline know of a Quake 3 shader. Positions are in the level's own units and axes.
#ifndef STAGES_GLSL
#define STAGES_GLSL

#include "generated/enums.glsl"
#include "lib/view.glsl"

// A stage's layout, in hexadecimal digits from the lowest. A stage that is not there is 0.
const uint IMAGE = 0;
const uint COORDINATES = 1;
const uint OWN_FACTOR = 2;
const uint REST_FACTOR = 3;
const uint COLOR = 4;
const uint ALPHA = 5;
const uint TEST = 6;
const uint FLAGS = 7;

layout(constant_id = 150) const uint STAGE_0 = 0;
layout(constant_id = 151) const uint STAGE_1 = 0;
layout(constant_id = 152) const uint STAGE_2 = 0;
layout(constant_id = 153) const uint STAGE_3 = 0;
layout(constant_id = 154) const uint STAGE_4 = 0;
layout(constant_id = 155) const uint STAGE_5 = 0;
layout(constant_id = 156) const uint STAGE_6 = 0;
layout(constant_id = 157) const uint STAGE_7 = 0;
layout(constant_id = 158) const uint FOG = 0;
layout(constant_id = 159) const uint SPRITE = SPRITE_FREELY;
layout(constant_id = 160) const bool IS_DEFORMED = false;
layout(constant_id = 161) const bool IS_SKY = false;
layout(constant_id = 162) const bool IS_HAZY = false; // The scene's own fog has been drawn already.
layout(constant_id = 163) const bool IS_SPRITE = false;
layout(constant_id = 164) const uint MIP_BIAS_QUARTERS = 0; // Towards finer levels.

const uint WHITE = 1;
const uint TEXTURE = 2;
const uint LIGHTMAP = 3;
const uint SKY_BOX = 4;

const uint FROM_TEXTURE = 0;
const uint FROM_LIGHTMAP = 1;
const uint FROM_REFLECTION = 2;
const uint FROM_POSITION = 3;

const uint FROM_TINT = 0;
const uint FROM_VERTEX = 1;
const uint FROM_ONE_MINUS_VERTEX = 2;
const uint FROM_HIGHLIGHT = 3;
const uint FROM_DISTANCE = 4;

const uint IS_TINTED = 1;
const uint IS_TURBULENT = 2;
const uint WRITES_DEPTH = 4;
const uint NEEDS_DEPTH = 8;

// In a fog volume a surface either takes on the fog's colour, or fades away.
const uint NO_FOG = 0;
const uint FOG_COVERS = 1;
const uint FOG_FADES = 2;

// The CPU has folded the stage's `tcMod`s and waves into these, for this moment.
struct LevelStage {
    vec4 u_row;
    vec4 v_row;
    vec4 u_waves;
    vec4 v_waves;
    vec4 tint;
};

const uint SWELL = 1;
const uint SHAKE_NORMAL = 2;

struct LevelDeform {
    vec4 wave; // Base, amplitude, phase at this moment, and the phase for each unit of x + y + z.
    float phase_per_u;
    uint form;
    uint kind;
};

layout(set = 1, binding = 50) uniform LevelPlace {
    mat4 world_from_level; // For positions relative to the eye.
    vec3 eye;
    vec3 forward;
    vec3 right;
    vec3 down;
    vec2 page_size; // Of a lightmap, as a share of their atlas.
} place;

layout(set = 1, binding = 51) uniform LevelLook {
    LevelStage stages[8];
    LevelDeform deforms[3];
    vec3 shift;
    float depth_scale;
    vec4 fog_plane; // Gives the depth into the fog.
    vec3 fog_color;
    float fog_per_unit;
    float cloud_height;
    float portal_range;
} look;

uint digit(uint code, uint which) {
    return code >> (4 * which) & 15;
}

bool has_flag(uint code, uint flag) {
    return (digit(code, FLAGS) & flag) != 0;
}

// Turbulence is a sum of the sines and cosines of two angles that depend on the position.
vec2 modified_uv(uint code, int stage, vec3 source, vec3 position) {
    vec2 uv = vec2(dot(look.stages[stage].u_row, vec4(source, 1.0)), dot(look.stages[stage].v_row, vec4(source, 1.0)));
    if (has_flag(code, IS_TURBULENT)) {
        vec2 angles = TAU * fract(vec2(position.x + position.z, position.y) / 1024.0);
        vec4 waves = vec4(sin(angles), cos(angles)).xzyw;
        uv += vec2(dot(look.stages[stage].u_waves, waves), dot(look.stages[stage].v_waves, waves));
    }
    return uv;
}

#endif
