// A point or a quad for each living particle, read straight from the buffer that the simulation writes.
#version 460

#include "particle/form.glsl"
#include "particle/rain.glsl"

// The least that Vulkan's `largePoints` offers.
const float LARGEST_POINT = 63.0;

// A thinner quad would fall between pixels.
const float THINNEST_QUAD = 1.5;

// Radians over a whole life, at most.
const float SPIN = 1.5;

layout(set = 0, binding = 2) readonly buffer Particles {
    Particle particles[];
};

layout(set = 0, binding = 3) readonly buffer Order {
    uint order[];
};

layout(location = 0) flat out vec4 color;
layout(location = 1) out vec4 corner_life_figure;
layout(location = 2) out vec3 position;

// Opacity makes up for the rounding to whole pixels, so the energy is right at any size.
void make_point(float pixels) {
    float wanted = min(pixels, LARGEST_POINT);
    gl_PointSize = max(round(wanted), 1.0);
    color.a *= square(wanted / gl_PointSize);
}

// Returns half the quad's sides.
mat2x3 make_quad(const Sprite sprite, float pixels, float metres_per_pixel, uint seed) {
    float shown = max(pixels, THINNEST_QUAD);
    float radius = 0.5 * shown * metres_per_pixel;
    if (FORM == STREAKS) {
        vec3 v = to_viewer(position);
        vec3 trail = -0.5 * sprite.velocity * look.streak_seconds;
        vec3 across = cross(trail, v);
        across = dot(across, across) > 1e-20 ? normalize(across) : look.right;
        position += trail;
        color.a *= pixels / shown;
        return mat2x3(across * radius, trail + cross(v, across) * radius);
    }
    float angle = TAU * random(seed) + SPIN * (2.0 * random(seed) - 1.0) * sprite.life;
    vec2 turn = radius * vec2(cos(angle), sin(angle));
    color.a *= square(pixels / shown);
    return mat2x3(look.right, look.up) * (FORM == SLICES ? mat2(turn, -turn.y, turn.x) : mat2(radius));
}

// Some drops leave a ring that lies on the surface, and the others a spray that stands on it.
mat2x3 make_splash(const Landing landing, uint seed) {
    float radius = 0.5 * look.rain.splash * mix(0.6, 1.0, random(seed));
    bool is_ring = random(seed) < 0.5;
    corner_life_figure.zw = vec2(landing.progress, is_ring ? RING : SPRAY);
    position += landing.normal * radius * (is_ring ? 0.05 : 0.5);
    vec3 across = safe_normalize(cross(landing.normal, to_viewer(position)));
    return radius * (is_ring ? mat2x3(basis_around(landing.normal)) : mat2x3(across, 0.5 * landing.normal));
}

void main() {
    uint corners = FORM <= SPRITES ? 1 : 6;
    uint place = gl_InstanceIndex * PARTICLES_PER_INSTANCE + gl_VertexIndex / corners;
    uint slot = min(place, particles.length() - 1);
    slot = IS_SORTED ? order[slot] : slot;
    Sprite sprite = sprite_of(particles[slot]);
    Landing landing = IS_RAIN ? land(sprite) : Landing(sprite.position, vec3(0.0), -1.0);
    position = landing.position;
    color = color_at(sprite.life);
    color.a *= (IS_RAIN ? nearness(position) : 1.0) * (IS_SORTED ? 1.0 : fog_transmittance(position));
    corner_life_figure = vec4(0.0, 0.0, sprite.life, OWN_FIGURE);
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    bool is_shown = place < particles.length() && sprite.is_shown && landing.progress < 1.0 && gl_Position.w > 0.0;

    // RADV 22.3 crashes if the only write to it is in a branch that is specialised away.
    gl_PointSize = 1.0;
    float pixels = pixels_across(sprite.life, gl_Position.w);
    if (FORM <= SPRITES) {
        make_point(pixels);
    } else {
        uint seed = hash(slot) ^ floatBitsToUint(particles[slot].lifetime);
        mat2x3 sides = landing.progress < 0.0 ? make_quad(sprite, pixels, gl_Position.w / look.focal_length, seed)
                                              : make_splash(landing, seed);
        corner_life_figure.xy = quad_corner(gl_VertexIndex);
        position += sides * corner_life_figure.xy;
        gl_Position = view.clip_from_world * vec4(position, 1.0);
    }
    if (!is_shown || color.a == 0.0) {
        gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
    }
}
