// What a user's surface() sees. Stored snippets rely on it: fields may be added at the end, and none may change.
struct Surface {
    vec3 position;
    vec3 rest_position;
    vec3 to_viewer;
    vec2 uv;
    float time;
    // The snippet may change the rest.
    vec3 normal;
    vec3 color;
    float alpha;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
};
