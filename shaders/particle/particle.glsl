// A particle. Its slot in the ring is its birth index modulo the ring's length.
#ifndef PARTICLE_GLSL
#define PARTICLE_GLSL

// Many, because tiny instances are slow everywhere.
const uint PARTICLES_PER_INSTANCE = 1024;

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
    float lifetime;
};

bool is_alive(Particle particle) {
    return particle.age < particle.lifetime;
}

#endif
