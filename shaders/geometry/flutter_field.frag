// Gusts for vertices to fetch: a push of -1 to 1 along each axis. They run along v, from roots to tips.
#version 460

#include "lib/simplex.glsl"

// `FLUTTER_SPAN` in `lib/deform.glsl`: a cell of noise is about a wavelength.
const float CELLS = 8.0;

// Strips bend far more easily than they stretch.
const vec3 STIFFNESS = vec3(1.0, 0.15, 1.0);

layout(push_constant) uniform Moment {
    vec3 offset; // Into the noise; time runs along z.
    float last_texel;
};

layout(location = 0) out vec4 push;

void main() {
    vec2 place = CELLS * (gl_FragCoord.xy - 0.5) / last_texel + offset.xy;
    vec3 p = vec3(place.x, place.y - offset.z, 0.3 * offset.z);
    vec3 noise = vec3(simplex(p).w, simplex(p + 19.0).w, simplex(p + 47.0).w);
    push = vec4(STIFFNESS * sin(0.5 * PI * clamp(noise, -1.0, 1.0)), 1.0);
}
