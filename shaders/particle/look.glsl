// How an emitter's particles look at the image's time.
#ifndef LOOK_GLSL
#define LOOK_GLSL

#include "lib/view.glsl"
#include "particle/particle.glsl"

layout(constant_id = 0) const bool IS_RAIN = false;

// Rain is simulated in a cell whose Z runs along its fall, and the cell repeats around the camera.
struct RainCell {
    mat4 world_from_cell; // A rotation.
    vec3 size;
    float radius;
    vec3 eye;
    float splash;
    vec2 map_center;
    float map_side;
};

layout(set = 0, binding = 1) uniform Look {
    vec4 colors[3]; // With opacity, at birth, mid-life and death.
    vec3 growth;
    float size; // In pixels; or in metres, if `shrinks` is 1.
    vec3 right;
    float shrinks;
    vec3 up;
    float focal_length; // Pixels to a metre at a depth of 1.
    float lag;          // Seconds from the image's time to the simulation's, which is ahead.
    float streak_seconds;
    float soft;
    RainCell rain;
} look;

// A particle as it is shown. Its position is relative to the camera.
struct Sprite {
    vec3 position;
    vec3 velocity;
    float life; // From 0 to 1.
    bool is_shown;
};

Sprite sprite_of(const Particle particle) {
    Sprite sprite = Sprite(particle.position - particle.velocity * look.lag, particle.velocity,
                        saturate((particle.age - look.lag) / max(particle.lifetime, 1e-6)),
                        is_alive(particle) && particle.age >= look.lag);
    if (IS_RAIN) {
        vec3 in_cell = mod(sprite.position - look.rain.eye + look.rain.radius, look.rain.size) - look.rain.radius;
        sprite.position = mat3(look.rain.world_from_cell) * in_cell;
        sprite.velocity = mat3(look.rain.world_from_cell) * sprite.velocity;
    } else {
        sprite.position -= view.origin;
    }
    return sprite;
}

// The weights of birth, mid-life and death.
vec3 ages(float life) {
    return max(1.0 - abs(2.0 * life - vec3(0.0, 1.0, 2.0)), 0.0);
}

vec4 color_at(float life) {
    return mat3x4(look.colors[0], look.colors[1], look.colors[2]) * ages(life);
}

// `w` is the clip position's.
float pixels_across(float life, float w) {
    return look.size * dot(look.growth, ages(life)) * mix(1.0, look.focal_length / w, look.shrinks);
}

#endif
