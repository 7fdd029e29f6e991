// What a user's deform() sees. Stored snippets rely on it: fields may be added at the end, and none may change.
#define HAS_DEFORM_SNIPPET

struct Vertex {
    vec3 position;
    vec3 normal;
    float height;
    float time;
};

#include "deform"

vec3 run_deform_snippet(vec3 position, vec3 normal, float height, float time) {
    return deform(Vertex(position, normal, height, time));
}
