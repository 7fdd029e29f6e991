// What a user's effect() sees. Stored effects rely on it: fields may be added at the end, and none may change.
struct Pixel {
    vec2 uv;
    float time;
    vec2 size;
};

vec3 ashlight_color(vec2 uv);
float ashlight_depth(vec2 uv);
vec3 ashlight_normal(vec2 uv);
vec2 ashlight_motion(vec2 uv);

#define scene_color ashlight_color
#define scene_depth ashlight_depth
#define scene_normal ashlight_normal
#define scene_motion ashlight_motion
