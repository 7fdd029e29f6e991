// Carries each thin thing of the last frame forwards, and tells the pixels around where it should now be.
#version 460

#include "post/reprojection.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// In pixels. A sample lies up to half a pixel from its pixel's middle, and more if it is of a smaller image.
const float DEPARTURE_MARGIN = 3.0;

layout(set = 0, binding = 2, r32ui) uniform uimage2D arrivals;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = ivec2(reprojection.size);
    Seen seen = last_seen(min(pixel, size - 1));
    if (seen.life <= 0.0 || any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec4 departed = reprojection.departed * reprojection.size.xyxy + DEPARTURE_MARGIN * vec4(-1.0, -1.0, 1.0, 1.0);
    if (all(greaterThan(vec4(pixel, departed.zw), vec4(departed.xy, pixel)))) {
        return;
    }
    vec2 landing = clamp(predict(pixel, seen).xy, vec2(-2.0), reprojection.size + 2.0);
    for (int i = 0; i < 4; i++) {
        ivec2 near = ivec2(floor(landing - 0.5)) + ivec2(i % 2, i / 2);
        if (all(greaterThanEqual(near, ivec2(0))) && all(lessThan(near, size))) {
            // The largest wins, whichever thread comes first.
            uint number = uint(pixel.y * size.x + pixel.x + 1);
            imageAtomicMax(arrivals, near, near == ivec2(floor(landing)) ? number | LANDS_HERE : number);
        }
    }
}
