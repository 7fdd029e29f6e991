// What the two stages that draw particles agree on.
#ifndef FORM_GLSL
#define FORM_GLSL

const uint POINTS = 0;
const uint SPRITES = 1;
const uint BILLBOARDS = 2;
const uint STREAKS = 3;
const uint SLICES = 4;
layout(constant_id = 1) const uint FORM = POINTS;
layout(constant_id = 2) const bool IS_SORTED = false; // And blended by alpha.

// What a quad shows: the particle, or one of the splashes of rain.
const float OWN_FIGURE = 0.0;
const float RING = 1.0;
const float SPRAY = 2.0;

#endif
