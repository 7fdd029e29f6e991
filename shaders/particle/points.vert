// One point for each living particle, read straight from the buffer that the simulation writes.
#version 460

#include "lib/view.glsl"
#include "particle/particle.glsl"

// The least that Vulkan's `largePoints` offers.
const float LARGEST_POINT = 63.0;

layout(set = 0, binding = 1) readonly buffer Particles {
    Particle particles[];
};

layout(push_constant) uniform Look {
    vec3 birth_color;
    float pixels; // The point's size; for a size in metres, its size at a depth of 1.
    vec3 middle_color;
    float shrinks; // 1 for a size in metres, otherwise 0.
    vec3 death_color;
    float lag; // Seconds from the picture's time to the simulation's, which is ahead.
};

layout(location = 0) flat out vec3 color;

void main() {
    uint slot = gl_InstanceIndex * PARTICLES_PER_INSTANCE + gl_VertexIndex;
    Particle particle = particles[min(slot, particles.length() - 1)];
    bool shown = slot < particles.length() && is_alive(particle) && particle.age >= lag;
    vec3 position = particle.position - particle.velocity * lag - view.origin;
    gl_Position = view.clip_from_world * vec4(position, 1.0);

    float life = 2.0 * (particle.age - lag) / max(particle.lifetime, 1e-6);
    vec3 radiance = life < 1.0 ? mix(birth_color, middle_color, life) : mix(middle_color, death_color, life - 1.0);
    // Points cover whole pixels. Their brightness makes up for the rounding, so the energy is right at any size.
    float wanted = min(pixels / mix(1.0, gl_Position.w, shrinks), LARGEST_POINT);
    gl_PointSize = max(round(wanted), 1.0);
    color = storable(radiance * square(wanted / gl_PointSize) * fog_transmittance(position));
    if (!shown) {
        gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
    }
}
