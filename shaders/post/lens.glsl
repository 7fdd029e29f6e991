// The thin lens. Reversed depth is in proportion to 1 / distance, and so is the circle of confusion.
#ifndef LENS_GLSL
#define LENS_GLSL

struct Lens {
    float focus;           // In dioptres.
    float focus_depth;
    float radius_by_depth; // In texels of the reduced image, like the next.
    float widest;
    float reduction;       // Samples along a side of such a texel.
};

// The circle's radius. It is negative in front of the focus.
float confusion(const Lens lens, float depth) {
    return clamp((lens.focus_depth - depth) * lens.radius_by_depth, -lens.widest, lens.widest);
}

// How far the reduced image has taken over from the sharp one.
float blurriness(float radius) {
    return smoothstep(0.2, 0.8, radius);
}

#endif
