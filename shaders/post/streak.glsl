// How far a surface moves while the shutter is open, in pixels of the image that is blurred.
#ifndef STREAK_GLSL
#define STREAK_GLSL

vec2 streak_of(vec2 motion, float shutter, float longest) {
    vec2 streak = motion * shutter;
    return streak * min(longest / max(length(streak), 1e-6), 1.0);
}

#endif
