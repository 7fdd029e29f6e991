// Lets a user's surface() run where there are no fragments: derivatives are 0, and `discard` leaves a mark.
#ifndef ANY_STAGE_GLSL
#define ANY_STAGE_GLSL

bool snippet_has_discarded = false;

#ifndef FRAGMENT_STAGE
#define discard snippet_has_discarded = true
#define dFdx(value) (0.0 * (value))
#define dFdy dFdx
#define fwidth dFdx
#define dFdxFine dFdx
#define dFdyFine dFdx
#define fwidthFine dFdx
#define dFdxCoarse dFdx
#define dFdyCoarse dFdx
#define fwidthCoarse dFdx
#define gl_FragCoord vec4(0.5, 0.5, 0.0, 1.0)
#define gl_FrontFacing true
#define gl_PointCoord vec2(0.5)
#endif

#endif
