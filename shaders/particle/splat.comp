// Adds each particle's light to its pixel, in fixed point, without the rasteriser (Schuetz, Kerbl and Wimmer,
// "Rendering Point Clouds with Compute Shaders and Vertex Order Optimization", 2021).
#version 460

#include "lib/layers.glsl"
#include "particle/look.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 1) const uint CHANNELS = 3;
layout(constant_id = 2) const bool CAN_BE_HIDDEN = true;
layout(constant_id = 3) const bool HAS_FOG = false;

layout(set = 0, binding = 2) readonly buffer Particles {
    Particle particles[];
};

layout(set = 0, binding = 3) uniform sampler2D depths;

// For each pixel red, green and blue; or, if all particles have one hue, only the largest.
layout(set = 0, binding = 4) buffer Sums {
    uint sums[];
};

layout(push_constant) uniform Scale {
    ivec2 size;
    float steps_per_radiance;
    float widest; // In pixels.
};

void splat(uint slot) {
    Sprite sprite = sprite_of(particles[slot]);
    vec4 clip = view.clip_from_world * vec4(sprite.position, 1.0);
    if (!sprite.is_shown || !all(lessThan(abs(clip.xyz), clip.www))) {
        return;
    }
    ivec2 pixel = min(ivec2((0.5 * clip.xy / clip.w + 0.5) * vec2(size)), size - 1);
    if (CAN_BE_HIDDEN && clip.z < texelFetch(depths, pixel, 0).r * clip.w) {
        return;
    }
    vec4 color = color_at(sprite.life);
    float weight = color.a * square(min(pixels_across(sprite.life, clip.w), widest));
    weight *= HAS_FOG ? fog_transmittance(sprite.position) : 1.0;
    vec3 light = CHANNELS == 1 ? vec3(max_of(color.rgb)) : color.rgb;
    light *= layers_before(pixel, clip.z / clip.w).through;
    // Rounding at random loses no light, however faint.
    uint seed = slot;
    uvec3 steps = uvec3(light * weight * steps_per_radiance + random(seed));
    for (int channel = 0; channel < CHANNELS; channel++) {
        atomicAdd(sums[CHANNELS * (pixel.y * size.x + pixel.x) + channel], steps[channel]);
    }
}

void main() {
    for (uint turn = 0; turn < PARTICLES_PER_THREAD; turn++) {
        uint slot = slot_for(gl_GlobalInvocationID.x, turn);
        if (slot < particles.length()) {
            splat(slot);
        }
    }
}
