// The camera, or a light's view. Every position in a shader is relative to `origin`, the camera's eye, so that a
// scene far from the world's origin keeps its precision.
#ifndef VIEW_GLSL
#define VIEW_GLSL

#include "lib/math.glsl"

// As it is stored. A matte is what this adds to a view, so it has to stand out from the rounding of any highlight.
const float BRIGHT_BACKGROUND = 16.0;
// Of four numbers each, for the uniforms in users' snippets.
const uint USER_VECTORS = 16;

layout(set = 0, binding = 0) uniform View {
    mat4 clip_from_world;
    mat4 world_from_clip;
    vec3 origin;
    float radiance_scale; // Multiplies light before it is stored, to keep it within half floats.
    vec3 forward;
    float perspective; // 0 for an orthographic view, otherwise 1.
    float fog_density; // Per metre, at the origin.
    float fog_falloff; // Per metre of height.
    float fade_distance;
    float time;        // Scene time in seconds, modulo an hour.
    float pixel_angle; // Metres across a pixel at a distance of 1; 0 in an orthographic or a light's view.
    float white;       // The radiance that exposure turns into 1.
    uint sub_frame;    // Noise that changes with it averages out.
    vec4 user_values[USER_VECTORS];
} view;

#ifndef HAS_OWN_USER_VALUES
float ashlight_user_value(uint slot) {
    return view.user_values[slot / 4][slot % 4];
}
#endif

vec3 position_at(vec2 uv, float depth) {
    vec4 position = view.world_from_clip * vec4(2.0 * uv - 1.0, depth, 1.0);
    return position.xyz / position.w;
}

float depth_of(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return clip.z / clip.w;
}

vec3 to_viewer(vec3 position) {
    return -normalize(mix(view.forward, position, view.perspective));
}

// The share of light that fog lets through on the way to the origin. Its density falls exponentially with height.
float fog_transmittance(vec3 position) {
    float climb = max(view.fog_falloff * position.y, -60.0);
    float mean_density = abs(climb) > 1e-3 ? (1.0 - exp(-climb)) / climb : 1.0;
    float travelled = mix(abs(dot(position, view.forward)), length(position), view.perspective);
    return exp(-view.fog_density * mean_density * travelled);
}

// A triangle without area can interpolate to NaN.
vec3 storable(vec3 radiance) {
    return min(without_nan(radiance) * view.radiance_scale, BRIGHTEST);
}

#endif
