// Draws ink lines where the depth jumps or the surface folds.
uniform vec3 ink_color = vec3(0.01, 0.01, 0.02);
uniform float width = 1.0;  // In pixels.
uniform float crease = 0.6; // How far apart the normals beside a fold have to be.

vec3 effect(Pixel p) {
    float nearness = 1.0 / scene_depth(p.uv);
    float ink = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 step = width * vec2[](vec2(1, 0), vec2(0, 1), vec2(1, 1), vec2(1, -1))[i] / p.size;
        // The inverse of depth is linear across a plane, so a floor gets no line however steeply it is seen.
        float a = 1.0 / scene_depth(p.uv + step);
        float b = 1.0 / scene_depth(p.uv - step);
        float jump = abs(a + b - 2.0 * nearness) / max(nearness, max(a, b));
        float fold = distance(scene_normal(p.uv + step), scene_normal(p.uv - step));
        ink += max(smoothstep(0.02, 0.05, jump), smoothstep(crease, 1.5 * crease, fold));
    }
    return mix(scene_color(p.uv), ink_color, min(ink / 3.0, 1.0));
}
