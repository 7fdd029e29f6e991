// Prints the picture in dots of cyan, magenta and yellow, each on a screen at its own angle.
uniform float dots = 110.0; // Down the picture.
uniform vec3 paper_color = vec3(0.95, 0.92, 0.84);

vec3 effect(Pixel p) {
    vec2 scale = dots * p.size / p.size.y;
    vec3 result;
    for (int ink = 0; ink < 3; ink++) {
        float angle = radians(vec3(15.0, 75.0, 0.0)[ink]);
        mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
        vec2 place = turn * (p.uv * scale);
        vec2 middle = floor(place) + 0.5;
        float cover = 1.0 - sqrt(min(scene_color(middle * turn / scale)[ink], 1.0));
        float radius = 0.68 * sqrt(cover);
        float pixel = dots / p.size.y;
        result[ink] = smoothstep(radius - 0.7 * pixel, radius + 0.7 * pixel, distance(place, middle));
    }
    return paper_color * mix(vec3(0.02), vec3(1.0), result);
}
