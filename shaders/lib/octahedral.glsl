// Directions as points of the unit square (Cigolle et al., "A Survey of Efficient Representations for Independent Unit
// Vectors", 2014).
#ifndef OCTAHEDRAL_GLSL
#define OCTAHEDRAL_GLSL

vec2 fold_lower_half(vec2 point) {
    return (1.0 - abs(point.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(point, vec2(0.0)));
}

vec2 encode_normal(vec3 normal) {
    vec2 point = normal.xz / max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-6);
    return 0.5 * (normal.y >= 0.0 ? point : fold_lower_half(point)) + 0.5;
}

vec3 on_octahedron(vec2 stored) {
    vec2 point = 2.0 * stored - 1.0;
    float y = 1.0 - abs(point.x) - abs(point.y);
    point = y >= 0.0 ? point : fold_lower_half(point);
    return vec3(point.x, y, point.y);
}

vec3 decode_normal(vec2 stored) {
    return normalize(on_octahedron(stored));
}

#endif
