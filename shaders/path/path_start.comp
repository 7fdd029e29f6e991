// Starts each path of a wave through a point of its pixel, from a point of the lens.
#version 460

#include "lib/sobol.glsl"
#include "lib/view.glsl"
#include "path/wave.glsl"
#include "post/lens.glsl"

layout(local_size_x = 64) in;

const uint MAX_PATH_CAMERAS = 8;

layout(set = 0, binding = 3) uniform PathCamera {
    mat4 shakes[MAX_PATH_CAMERAS]; // Each takes the view's camera to a shaken one. Sub-frames take turns.
    uint shake_count;
    float lens_radius;
    float far_dioptres; // `Lens.focus` counts from here.
} camera;

layout(set = 0, binding = 4) readonly buffer Focus {
    Lens lens;
};

layout(push_constant) uniform Start {
    PathWave wave;
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= wave.path_count) {
        return;
    }
    if (index == 0) {
        queues.lengths[0] = wave.path_count;
    }
    PathName name = name_of(wave, index);
    vec3 origin = position_at((vec2(name.pixel) + sobol_pair(name.sub_frame, name.seed)) / vec2(wave.size), 1.0);
    vec3 direction = -to_viewer(origin);
    if (camera.lens_radius > 0.0) {
        vec2 pair = sobol_pair(name.sub_frame, name.seed);
        vec3 on_lens = mat2x3(basis_around(view.forward)) * (camera.lens_radius * sqrt(pair.x) * on_circle(pair.y));
        float near = dot(origin, view.forward);
        vec3 per_metre = origin / near - on_lens * (lens.focus + camera.far_dioptres);
        origin = on_lens + per_metre * near;
        direction = normalize(per_metre);
    }
    mat4 shake = camera.shakes[name.sub_frame % camera.shake_count];
    vec3 throughput = vec3(all(lessThan(name.pixel, wave.size)));
    origin = (shake * vec4(origin, 1.0)).xyz;
    paths[index] = Path(origin, 0.0, mat3(shake) * direction, 0.0, throughput, 0, vec3(0.0), IN_AIR);
    queues.entries[index] = index;
}
