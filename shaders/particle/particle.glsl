// A particle. Its slot in the ring is its birth index modulo the ring's length.
#ifndef PARTICLE_GLSL
#define PARTICLE_GLSL

// Many, because tiny instances are slow everywhere.
const uint PARTICLES_PER_INSTANCE = 1024;

// Compute threads take several particles each. Eight neighbours share one stretch of the buffer, and go through it
// in order, 256 bytes at a time.
const uint PARTICLES_PER_THREAD = 16;
const uint NEIGHBOURS = 8;

uint slot_for(uint thread, uint turn) {
    return (thread / NEIGHBOURS * PARTICLES_PER_THREAD + turn) * NEIGHBOURS + thread % NEIGHBOURS;
}

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
    float lifetime;
};

bool is_alive(const Particle particle) {
    return particle.age < particle.lifetime;
}

#endif
