// How the overlay shows a texel of any image.
#include "generated/enums.glsl"
#include "lib/math.glsl"
#include "post/finite.glsl"

// A single channel is shown in grey.
layout(constant_id = 0) const uint CHANNELS = CHANNELS_COLOR;

// Light needs encoding for the display. Other values are shown as they are stored.
layout(constant_id = 1) const bool IS_LIGHT = false;

// For the probe, which takes a texel as it is.
layout(constant_id = 2) const bool IS_EXACT = false;

const vec4 NOT_FINITE = vec4(1.0, 0.0, 1.0, 1.0);

vec4 displayed(vec4 texel, float gain) {
    if (IS_EXACT) {
        return texel;
    }
    vec3 values = CHANNELS == CHANNELS_COLOR ? texel.rgb : vec3(texel[min(CHANNELS, 3)]);
    if (!is_finite(values)) {
        return NOT_FINITE;
    }
    values = clamp(values * gain, 0.0, 1.0);
    return vec4(IS_LIGHT ? srgb_from_linear(values) : values, 1.0);
}
