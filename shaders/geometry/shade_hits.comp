// Gets from each pixel's instance, triangle and barycentrics to its surface and its light, as a ray does.
#version 460

#include "lib/hit_from_triangle.glsl"

#include "lib/direct_light.glsl"
#include "lib/surface.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 2) uniform utexture2D visibility;
layout(set = 0, binding = 3, rgba16f) writeonly uniform image2D albedos;
layout(set = 0, binding = 4, rgba16f) writeonly uniform image2D normals;
layout(set = 0, binding = 5, rgba16f) writeonly uniform image2D radiances; // Emission, and all lights without shadows.

vec3 direct_radiance(const Hit hit, const Surface s) {
    Response r = respond(s, hit.to_viewer);
    vec3 sum = s.emissive;
    for (uint light = 0; light < counts.all && !HAS(hit.material, UNLIT); light++) {
        vec3 l;
        sum += unshadowed(s, r, light, light < shadowed_end(), l);
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(albedos);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    uvec4 found = texelFetch(visibility, pixel, 0);
    mat3 results = mat3(0.0);
    if (found.x > 0) {
        Ray ray = camera_ray((vec2(pixel) + 0.5) / vec2(size), 1.0 / vec2(size));
        Hit hit = triangle_hit(found.x - 1, found.y, uintBitsToFloat(found.zw), ray);
        Surface s = surface(hit);
        results = mat3(s.base_color, s.normal, storable(direct_radiance(hit, s)));
    }
    imageStore(albedos, pixel, vec4(results[0], 1.0));
    imageStore(normals, pixel, vec4(results[1], 1.0));
    imageStore(radiances, pixel, vec4(results[2], 1.0));
}
