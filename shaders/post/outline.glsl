// The rectangle around the selection, which is all that the outline's passes cover.
#ifndef OUTLINE_GLSL
#define OUTLINE_GLSL

layout(push_constant) uniform Outlined {
    vec2 low; // Corners, in clip space.
    vec2 high;
    vec2 pixel;  // Its size in UV.
    float width; // Of the bright line, in pixels.
    int reach;   // Of the search, in pixels.
};

#endif
