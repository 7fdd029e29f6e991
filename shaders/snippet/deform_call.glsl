// Calls a user's deform() with plain types, since its struct has a name of the snippet's own.
vec3 run_deform_snippet(vec3 position, vec3 normal, float height, float time) {
    return deform(Vertex(position, normal, height, time));
}
