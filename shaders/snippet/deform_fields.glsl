// What a user's deform() sees. Stored snippets rely on it: fields may be added at the end, and none may change.
struct Vertex {
    vec3 position;
    vec3 normal;
    float height;
    float time;
};
