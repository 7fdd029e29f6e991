// A visibility buffer: what a ray through each pixel would find (Burns and Hunt, "The Visibility Buffer", 2013).
#version 460
#pragma vertex_shader(geometry/visibility.vert)

#include "lib/hit_from_triangle.glsl"
#include "lib/surface.glsl"

layout(constant_id = 0) const bool HAS_HOLES = false;

layout(push_constant) uniform Pixel {
    vec2 pixel_size;
};

layout(location = 0) flat in uvec2 slot_and_triangle;
layout(location = 1) in vec2 barycentrics;

// The slot plus 1, the triangle, and the bits of the barycentrics.
layout(location = 0) out uvec4 found;

void main() {
    if (HAS_HOLES) {
        Ray ray = camera_ray(gl_FragCoord.xy * pixel_size, pixel_size);
        Hit hit = triangle_hit(slot_and_triangle.x, slot_and_triangle.y, barycentrics, ray);
        if (is_hole(hit.material, surface(hit))) {
            discard;
        }
    }
    found = uvec4(slot_and_triangle + uvec2(1, 0), floatBitsToUint(barycentrics));
}
