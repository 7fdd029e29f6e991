// What a user's surface() sees. Stored snippets rely on it: fields may be added at the end, and none may change.
#define HAS_SURFACE_SNIPPET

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

#include "surface"

void run_surface_snippet(mat3 places, vec3 uv_and_time, inout vec3 normal, inout vec4 color, inout vec3 finish,
                         inout vec3 emissive) {
    Surface s = Surface(places[0], places[1], places[2], uv_and_time.xy, uv_and_time.z, normal, color.rgb, color.a,
                        finish.x, finish.y, finish.z, emissive);
    surface(s);
    normal = s.normal;
    color = vec4(s.color, s.alpha);
    finish = vec3(s.metallic, s.roughness, s.occlusion);
    emissive = s.emissive;
}
