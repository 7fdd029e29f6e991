// Prints the picture in dots of cyan, magenta and yellow, each on a screen at its own angle.
uniform float dots = 90.0; // Down the picture.
uniform vec3 paper_color = vec3(0.95, 0.92, 0.84);

vec3 effect(Pixel p) {
    vec2 scale = dots * p.size / p.size.y;
    vec3 result;
    for (int ink = 0; ink < 3; ink++) {
        float angle = radians(vec3(15.0, 75.0, 0.0)[ink]);
        mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
        vec2 place = turn * (p.uv * scale);
        vec2 middle = floor(place) + 0.5;
        float cover = 1.0 - min(scene_color(middle * turn / scale)[ink], 1.0);
        // A dot has that share of its cell's area, until it has to grow into the corners.
        float radius = sqrt(cover / 3.1416) + 0.2 * pow(cover, 16.0);
        float pixel = dots / p.size.y;
        result[ink] = smoothstep(radius - 0.7 * pixel, radius + 0.7 * pixel, distance(place, middle));
    }
    return paper_color * mix(vec3(0.02), vec3(1.0), result);
}
