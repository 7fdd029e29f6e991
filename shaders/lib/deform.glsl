// deform(): how a vertex moves, for every pass that draws meshes and for shadow volumes. It works in the world's own
// coordinates, and depends only on the vertex, the time and a texture.
#ifndef DEFORM_GLSL
#define DEFORM_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lib/deformer.glsl"
#include "lib/math.glsl"

layout(constant_id = 310) const uint DEFORM_SNIPPET = 0; // See `glsl::Variants`.
layout(constant_id = 311) const bool IS_THINNED = false;
layout(constant_id = 312) const bool CARRIES_SOLID = false; // It moves, so solid textures are fixed to its rest pose.
layout(constant_id = 313) const uint DEFORMATION = RIGID;
layout(constant_id = 314) const uint VARIED = 0; // The attributes that pass from vertices to fragments.
layout(constant_id = 315) const bool VARIES_SOLID_POSITION = false;

// How many wavelengths a side of the flutter field holds. `flutter_field.frag` fills it so.
const float FLUTTER_SPAN = 8.0;

layout(set = 3, binding = 10) uniform BoundDeformer {
    Deformer deformer;
};

layout(set = 3, binding = 11) uniform texture2D field;

// All that changes with time is read through these. `motion_vertex.glsl` has its own, which can look back a frame.
#ifndef TIMED
#define TIMED(member) deformer.member
#define FIELD(texel) texelFetch(field, texel, 0)
#endif

struct Vertex {
    vec3 position;
    vec3 outward;
    float height; // Above its entity's origin.
};

// Vertex texture fetch. Devices need not filter 32-bit floats, so this does.
vec4 fetch_field(vec2 uv) {
    ivec2 last = textureSize(field, 0) - 1;
    vec2 place = clamp(uv, 0.0, 1.0) * vec2(last);
    ivec2 low = min(ivec2(place), last - 1);
    vec2 t = place - vec2(low);
    return mix(mix(FIELD(low), FIELD(low + ivec2(1, 0)), t.x),
               mix(FIELD(low + ivec2(0, 1)), FIELD(low + 1), t.x), t.y);
}

// From 0 at the root to 1 at the tip; and its rate by height.
vec2 freedom(const Vertex v) {
    float along = clamp(v.height / deformer.span, -1.0, 1.0);
    return vec2(along * along, abs(v.height) <= 1.001 * deformer.span ? 2.0 * along / deformer.span : 0.0);
}

Deformation wobble(const Vertex v) {
    vec3 angles = deformer.wavenumber * v.position + TIMED(phase) * vec3(1.0, 2.0, -1.0);
    vec3 push = v.outward * deformer.amplitude / 3.0;
    return Deformation(push * dot(sin(angles), vec3(1.0)), outerProduct(push, deformer.wavenumber * cos(angles)));
}

// Gusts travel along the offset, with bent fronts, and a quicker quiver rides on them.
Deformation sway(const Vertex v) {
    vec3 heading = safe_normalize(deformer.amplitude);
    float along = deformer.wavenumber * dot(v.position.xz, heading.xz);
    float across = deformer.wavenumber * dot(v.position.xz, vec2(-heading.z, heading.x));
    float gust = 0.3 + 0.5 * sin(along - TIMED(phase) + 1.3 * sin(0.6 * across))
                     + 0.2 * sin(7.3 * along + 5.9 * across - 3.0 * TIMED(phase));
    vec2 free = freedom(v);
    vec3 push = deformer.amplitude * gust;
    return Deformation(push * free.x, mat3(vec3(0.0), push * free.y, vec3(0.0)));
}

vec3 flutter_at(vec2 uv) {
    return deformer.amplitude * fetch_field(1.0 - abs(mod(uv, 2.0) - 1.0)).xyz;
}

Deformation flutter(const Vertex v) {
    const float STEP = 0.01;
    const vec3 ACROSS = vec3(1.0, 0.0, 2.3);
    float per_metre = deformer.wavenumber / (TAU * FLUTTER_SPAN);
    vec2 uv = per_metre * vec2(dot(v.position, ACROSS), abs(v.height));
    vec3 push = flutter_at(uv);
    vec3 by_across = (flutter_at(uv + vec2(STEP, 0.0)) - push) * per_metre / STEP;
    vec3 by_height = (flutter_at(uv + vec2(0.0, STEP)) - push) * per_metre / STEP * sign(v.height);
    vec2 free = freedom(v);
    mat3 gradient = outerProduct(by_across * free.x, ACROSS);
    gradient[1] = by_height * free.x + push * free.y;
    return Deformation(push * free.x, gradient);
}

// The field holds the height, and its slopes along u and v.
Deformation terrain(const Vertex v) {
    vec3 texel = fetch_field(v.position.xz / deformer.span + 0.5).xyz;
    vec3 slope = vec3(texel.y, 0.0, texel.z) / deformer.span;
    return Deformation(deformer.amplitude * texel.x, outerProduct(deformer.amplitude, slope));
}

// Far from the origin the mesh is too coarse for short waves. Pixels still get their normals.
Deformation waves(const Vertex v) {
    Deformation sum = Deformation(vec3(0.0), mat3(0.0));
    float radius = length(v.position.xz);
    for (uint i = 0; i < deformer.wave_count && radius * deformer.waves[i].inverse_reach < 1.0; i++) {
        Wave wave = deformer.waves[i];
        wave.phase = TIMED(waves[i].phase);
        add_wave(sum, wave, v.position.xz, 1.0 - smoothstep(0.5, 1.0, radius * wave.inverse_reach));
    }
    return sum;
}

#ifdef EACH_DEFORM_SNIPPET
// It cannot leave the bounds that its reach has padded.
vec3 snippet_offset(const Vertex v, vec3 step) {
    vec3 offset = run_deform_snippet_0(v.position + step, v.outward, v.height + step.y, TIMED(phase));
    return clamp(offset, -deformer.amplitude, deformer.amplitude);
}

// The gradient is a finite difference, over a share of the reach.
Deformation snippet(const Vertex v) {
    mat3 steps = mat3(0.02 * deformer.amplitude.x);
    vec3 offset = snippet_offset(v, vec3(0.0));
    mat3 moved = mat3(snippet_offset(v, steps[0]), snippet_offset(v, steps[1]), snippet_offset(v, steps[2]));
    return Deformation(offset, (moved - mat3(offset, offset, offset)) / steps[0].x);
}
#endif

Deformation deform(const Vertex v) {
    switch (DEFORMATION) {
    case WOBBLE:
        return wobble(v);
    case SWAY:
        return sway(v);
    case FLUTTER:
        return flutter(v);
    case TERRAIN:
        return terrain(v);
    case WAVES:
        return waves(v);
#ifdef EACH_DEFORM_SNIPPET
    case SNIPPET:
        return snippet(v);
#endif
    default:
        return Deformation(vec3(0.0), mat3(0.0));
    }
}

#endif
