// One fixed step of an emitter: bears, moves and kills its particles, counts the living, and writes their draw.
#version 460

#include "lib/simplex.glsl"
#include "particle/particle.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool HAS_TURBULENCE = false;
layout(constant_id = 1) const bool HAS_CURL = false;

const uint RING = 0;
const uint SPHERE = 1;
const uint BOX = 2;
layout(constant_id = 2) const uint SHAPE = RING;
layout(constant_id = 3) const bool HAS_DRAG = false;

// Brings the mean speed of the curl noise near 1.
const float CURL_GAIN = 0.4;

layout(set = 0, binding = 0) uniform EmitterStep {
    mat4 transform;
    vec3 gravity;
    float seconds;
    vec3 sides; // Of a box.
    float curl;
    vec3 curl_offset;
    uint corners; // Vertices to a particle.
    vec2 lifetime;
    vec2 speed;
    vec2 radius;
    float least_cosine; // Of the cone.
    float drag;
    float swirl; // Radians per second.
    float turbulence;
    float eddy_frequency;
    float eddy_phase;
    uint seed;
    uint ring_length;
    uint first_slot;   // Of this buffer, in the ring.
    uint newest_slot;  // In the ring.
    uint newest_index; // Birth indices wrap, which only repeats random numbers.
    uint births;       // In this step.
    float newest_age;
    float birth_interval;
    uint burst; // How many are born at once.
} emitter;

layout(set = 0, binding = 1) buffer Particles {
    Particle particles[];
};

// A VkDrawIndirectCommand, and a count that starts each step at zero.
layout(set = 0, binding = 2) buffer Tally {
    uvec4 draw;
    uint alive;
} tally;

vec3 within_cone(float least_cosine, inout uint state) {
    float cosine = mix(1.0, least_cosine, random(state));
    float heading = TAU * random(state);
    float sine = sqrt(saturate(1.0 - cosine * cosine));
    return vec3(sine * cos(heading), cosine, sine * sin(heading));
}

// Evenly spread over the shape's area or volume.
vec3 birthplace(inout uint state) {
    if (SHAPE == BOX) {
        return (vec3(random(state), random(state), random(state)) - 0.5) * emitter.sides;
    }
    vec2 squares = emitter.radius * emitter.radius;
    if (SHAPE == SPHERE) {
        vec2 cubes = squares * emitter.radius;
        return within_cone(-1.0, state) * pow(max(mix(cubes.x, cubes.y, random(state)), 1e-30), 1.0 / 3.0);
    }
    float bearing = TAU * random(state);
    return vec3(cos(bearing), 0.0, sin(bearing)) * sqrt(mix(squares.x, squares.y, random(state)));
}

Particle bear(uint index) {
    uint state = hash(index) ^ hash(emitter.seed + 0x9e3779b9u);
    vec3 direction = within_cone(emitter.least_cosine, state);
    Particle particle;
    particle.position = (emitter.transform * vec4(birthplace(state), 1.0)).xyz;
    particle.velocity = mat3(emitter.transform) * direction * mix(emitter.speed.x, emitter.speed.y, random(state));
    particle.age = 0.0;
    particle.lifetime = mix(emitter.lifetime.x, emitter.lifetime.y, random(state));
    return particle;
}

// The Arnold-Beltrami-Childress flow. It has no divergence, so particles fold into sheets without clumping.
vec3 eddies(vec3 point) {
    return sin(point.zxy) + cos(point.yzx);
}

vec3 air_velocity(vec3 position) {
    vec3 offset = position - emitter.transform[3].xyz;
    vec3 velocity = emitter.swirl * cross(safe_normalize(emitter.transform[1].xyz), offset);
    if (HAS_TURBULENCE) {
        vec3 point = offset * emitter.eddy_frequency;
        vec3 flow = eddies(point + emitter.eddy_phase) + 0.5 * eddies(2.3 * point - emitter.eddy_phase);
        velocity += emitter.turbulence * flow;
    }
    if (HAS_CURL) {
        // The curl of one noise times the gradient of another, which has no divergence either
        // (Bridson et al., "Curl-Noise for Procedural Fluid Flow", 2007).
        vec3 point = offset * emitter.eddy_frequency / TAU;
        vec3 flow = cross(simplex(point + emitter.curl_offset).xyz,
                          simplex(point - emitter.curl_offset.zyx + 23.0).xyz);
        velocity += emitter.curl * CURL_GAIN * flow;
    }
    return velocity;
}

// The trapezoid rule, which is exact under gravity alone. The air is felt at the step's end, or particles would clump.
void advance(inout Particle particle, float seconds) {
    vec3 velocity = particle.velocity + emitter.gravity * seconds;
    if (HAS_DRAG) {
        velocity = mix(velocity, air_velocity(particle.position + velocity * seconds), emitter.drag * seconds);
    }
    particle.position += 0.5 * (particle.velocity + velocity) * seconds;
    particle.velocity = velocity;
    particle.age += seconds;
}

// Returns whether the slot then holds a living particle.
bool update(uint slot) {
    uint births_since = emitter.newest_slot + emitter.ring_length - (emitter.first_slot + slot);
    births_since -= births_since >= emitter.ring_length ? emitter.ring_length : 0;
    Particle particle = particles[slot];
    float seconds = emitter.seconds;
    if (births_since < emitter.births) {
        particle = bear(emitter.newest_index - births_since);
        seconds = emitter.newest_age + float(births_since / emitter.burst) * emitter.birth_interval;
    } else if (!is_alive(particle)) {
        return false;
    }
    advance(particle, seconds);
    particles[slot] = particle;
    return is_alive(particle);
}

void main() {
    uint count = particles.length();
    if (gl_GlobalInvocationID.x == 0) {
        uint instances = (count + PARTICLES_PER_INSTANCE - 1) / PARTICLES_PER_INSTANCE;
        tally.draw = uvec4(min(count, PARTICLES_PER_INSTANCE) * emitter.corners, instances, 0, 0);
    }
    // Counting a thread's particles first lets few atomics meet on the counter.
    uint living = 0;
    for (uint turn = 0; turn < PARTICLES_PER_THREAD; turn++) {
        uint slot = slot_for(gl_GlobalInvocationID.x, turn);
        if (slot < count) {
            living += uint(update(slot));
        }
    }
    atomicAdd(tally.alive, living);
}
