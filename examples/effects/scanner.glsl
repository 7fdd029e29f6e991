// Sweeps a glowing band away from the camera, which lights up what it passes.
uniform vec3 glow_color = vec3(0.1, 0.7, 1.0);
uniform float reach = 12.0; // In metres.
uniform float seconds = 4.0;

vec3 effect(Pixel p) {
    float behind = fract(p.time / seconds + 0.5) - scene_depth(p.uv) / reach;
    float trail = behind > 0.0 ? exp(-12.0 * behind) : 0.0;
    float rings = 0.5 + 0.5 * cos(500.0 * min(scene_depth(p.uv) / reach, 1.0));
    float upright = 1.0 - 0.6 * abs(scene_normal(p.uv).y);
    return 0.35 * scene_color(p.uv) + glow_color * upright * (trail * rings + 4.0 * pow(trail, 12.0));
}
