// Sweeps glowing bands away from the camera, over contours of depth. They are spaced by ratio, to suit any size of scene.
uniform vec3 glow_color = vec3(0.1, 0.7, 1.0);
uniform float seconds = 3.0;
uniform float contours = 40.0; // Between two bands.

vec3 effect(Pixel p) {
    vec3 normal = scene_normal(p.uv);
    float way = 2.0 * log2(scene_depth(p.uv));
    float trail = exp(-7.0 * fract(p.time / seconds - way));
    float contour = pow(0.5 + 0.5 * cos(6.2832 * contours * way), 4.0);
    float glow = trail * contour + 3.0 * pow(trail, 12.0);
    return 0.4 * scene_color(p.uv) + glow_color * glow * length(normal) * (1.0 - 0.5 * abs(normal.y));
}
