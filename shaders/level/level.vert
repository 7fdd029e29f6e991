// Moves a level's vertex, and works out all that the game does for each vertex, so that it is interpolated alike.
#version 460

#include "level/stages.glsl"

// The game takes all highlights from one light that is fixed here.
const vec3 HIGHLIGHT_SOURCE = vec3(-960.0, 1980.0, 96.0);

layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 texture_uv;
layout(location = 3) in vec2 lightmap_uv;
layout(location = 4) in vec2 page;
layout(location = 5) in vec4 stored_color;

layout(location = 0) out vec4 uv_pairs[4];
layout(location = 4) out vec4 vertex_color;
layout(location = 5) out vec4 shares; // The highlight, the portal's alpha, and what the scene's fog lets through.
layout(location = 6) out vec2 fog_path;
layout(location = 7) out vec3 direction; // Of a sky, from the eye. Otherwise the normal, in the world.

invariant gl_Position;

// Noise has no period, and so no form here.
float wave_form(uint form, float phase) {
    float turn = fract(phase);
    switch (form) {
    case FORM_TRIANGLE:
        return 4.0 * abs(fract(turn + 0.75) - 0.5) - 1.0;
    case FORM_SQUARE:
        return turn < 0.5 ? 1.0 : -1.0;
    case FORM_SAWTOOTH:
        return turn;
    case FORM_INVERSE_SAWTOOTH:
        return 1.0 - turn;
    default:
        return sin(TAU * turn);
    }
}

void deform(inout vec3 position, inout vec3 normal) {
    for (int i = 0; i < look.deforms.length(); i++) {
        LevelDeform it = look.deforms[i];
        if (it.kind == SWELL) {
            float phase = it.wave.z + it.wave.w * (position.x + position.y + position.z);
            phase += it.phase_per_u * texture_uv.x;
            position += normal * (it.wave.x + it.wave.y * wave_form(it.form, phase));
        } else if (it.kind == SHAKE_NORMAL) {
            vec3 phases = it.wave.z + position * mat3(0.37, 0.71, 0.53, 0.61, 0.29, 0.83, 0.79, 0.47, 0.23);
            normal = safe_normalize(normal + it.wave.y * sin(TAU * fract(phases)));
        }
    }
    position += look.shift;
}

vec2 stage_uv(uint code, int stage, vec3 position, vec3 reflected) {
    if (code == 0 || IS_SKY) {
        return vec2(0.0);
    }
    uint from = digit(code, COORDINATES);
    vec2 flat_source = from == FROM_LIGHTMAP ? lightmap_uv : texture_uv;
    flat_source = from == FROM_REFLECTION ? 0.5 + vec2(0.5, -0.5) * reflected.yz : flat_source;
    vec2 uv = modified_uv(code, stage, from == FROM_POSITION ? position : vec3(flat_source, 0.0), position);
    return digit(code, IMAGE) == LIGHTMAP ? (page + clamp(uv, 0.5 / 128.0, 127.5 / 128.0)) * place.page_size : uv;
}

// The distance along the view, and the share of it that lies in the fog.
vec2 path_through_fog(vec3 position) {
    float depth = dot(look.fog_plane, vec4(position, 1.0));
    float eye_depth = dot(look.fog_plane, vec4(place.eye, 1.0));
    float share = eye_depth >= 0.0 ? step(0.0, depth) : depth < 1.0 ? 0.0 : depth / (depth - eye_depth);
    return vec2(dot(position - place.eye, place.forward) * look.fog_per_unit, share);
}

void main() {
    vec3 position = rest_position;
    vec3 normal = IS_SPRITE ? -place.forward : rest_normal;
    if (IS_SPRITE && SPRITE == SPRITE_FREELY) {
        position += rest_normal.x * place.right + rest_normal.y * place.down;
    } else if (IS_SPRITE) {
        position += safe_normalize(cross(rest_normal, place.forward)) * length(rest_normal);
    }
    if (IS_DEFORMED) {
        deform(position, normal);
    }
    vec3 from_eye = position - place.eye;
    vec3 in_world = mat3(place.world_from_level) * from_eye;
    gl_Position = view.clip_from_world * vec4(in_world, 1.0);
    gl_Position.z *= look.depth_scale;

    vec3 reflected = reflect(safe_normalize(from_eye), normal);
    uv_pairs[0] = vec4(stage_uv(STAGE_0, 0, position, reflected), stage_uv(STAGE_1, 1, position, reflected));
    uv_pairs[1] = vec4(stage_uv(STAGE_2, 2, position, reflected), stage_uv(STAGE_3, 3, position, reflected));
    uv_pairs[2] = vec4(stage_uv(STAGE_4, 4, position, reflected), stage_uv(STAGE_5, 5, position, reflected));
    uv_pairs[3] = vec4(stage_uv(STAGE_6, 6, position, reflected), stage_uv(STAGE_7, 7, position, reflected));
    vertex_color = stored_color;
    float highlight = square(square(saturate(dot(reflected, safe_normalize(HIGHLIGHT_SOURCE - position)))));
    float through_haze = IS_HAZY ? fog_transmittance(in_world) : 1.0;
    shares = vec4(highlight, saturate(length(from_eye) / look.portal_range), through_haze, 0.0);
    fog_path = FOG == NO_FOG ? vec2(0.0) : path_through_fog(position);
    direction = IS_SKY ? from_eye : mat3(place.world_from_level) * normal;
}
