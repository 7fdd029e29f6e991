// Adds each particle's light to its pixel, in fixed point, without the rasteriser (Schuetz, Kerbl and Wimmer,
// "Rendering Point Clouds with Compute Shaders and Vertex Order Optimization", 2021).
#version 460

#include "particle/look.glsl"

const uint THREADS = 64;
const uint PARTICLES_PER_THREAD = 16;
layout(local_size_x = THREADS) in;

layout(set = 0, binding = 2) readonly buffer Particles {
    Particle particles[];
};

layout(set = 0, binding = 3) uniform sampler2D depths;

// Red, green and blue for each pixel.
layout(set = 0, binding = 4) buffer Sums {
    uint sums[];
};

layout(push_constant) uniform Scale {
    float steps_per_radiance;
    float widest; // In pixels.
};

void splat(uint slot) {
    Speck speck = speck_of(particles[slot]);
    vec4 clip = view.clip_from_world * vec4(speck.position, 1.0);
    if (!speck.is_shown || !all(lessThan(abs(clip.xyz), clip.www))) {
        return;
    }
    ivec2 size = textureSize(depths, 0);
    ivec2 pixel = min(ivec2((0.5 * clip.xy / clip.w + 0.5) * vec2(size)), size - 1);
    if (clip.z < texelFetch(depths, pixel, 0).r * clip.w) {
        return;
    }
    vec4 color = color_at(speck.life);
    float weight = color.a * square(min(pixels_across(speck.life, clip.w), widest)) * fog_transmittance(speck.position);
    // Rounding at random loses no light, however faint.
    uint seed = slot;
    uvec3 steps = uvec3(color.rgb * weight * steps_per_radiance + random(seed));
    for (int channel = 0; channel < 3; channel++) {
        atomicAdd(sums[3 * (pixel.y * size.x + pixel.x) + channel], steps[channel]);
    }
}

void main() {
    uint first = gl_WorkGroupID.x * THREADS * PARTICLES_PER_THREAD + gl_LocalInvocationID.x;
    for (uint slot = first; slot < min(first + THREADS * PARTICLES_PER_THREAD, particles.length()); slot += THREADS) {
        splat(slot);
    }
}
