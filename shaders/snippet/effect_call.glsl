// Calls a user's effect() with plain types, since its struct has a name of the snippet's own.
vec3 run_effect_snippet(vec2 uv, float time, vec2 size) {
    return effect(Pixel(uv, time, size));
}
