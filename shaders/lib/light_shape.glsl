// The shape that a light shows to a point, for shading, soft shadows and rays alike.
#ifndef LIGHT_SHAPE_GLSL
#define LIGHT_SHAPE_GLSL

#include "lib/lights.glsl"

// A light that lies flush with a wall counts as this share nearer, so that the wall does not hide it.
const float FLUSH = 2e-4;

// A rectangle or a disc that shines evenly. A sphere shows the disc inside its outline.
struct Face {
    vec3 center;  // From the point.
    mat2x3 sides; // From its centre to its edges.
    vec3 normal;
    bool is_round;
};

Face face_of(uint light, vec3 position) {
    vec3 center = light_position(light) - position;
    vec3 right = lights[light].right;
    vec3 normal = lights[light].direction;
    mat2x3 sides;
    if (lights[light].shape == SPHERE) {
        float size = lights[light].size;
        float cosine_squared = saturate(1.0 - square(size) / max(dot(center, center), 1e-20));
        normal = -safe_normalize(center);
        sides = mat2x3(basis_around(normal)) * size * sqrt(cosine_squared);
        center *= cosine_squared;
    } else {
        sides = mat2x3(right, cross(normal, normalize(right)) * lights[light].half_height);
    }
    return Face(center, sides, normal, lights[light].shape == SPHERE || lights[light].shape == DISC);
}

// How far the point lies in front of it.
float height_over(const Face face) {
    return -dot(face.center, face.normal);
}

float area_of(const Face face) {
    return (face.is_round ? PI : 4.0) * length(face.sides[0]) * length(face.sides[1]);
}

vec3 radiance_of(uint light) {
    float quarter = length(lights[light].right) * lights[light].half_height;
    return lights[light].intensity / ((lights[light].shape == RECTANGLE ? 4.0 : PI) * quarter);
}

// What is left of that at the point.
vec3 radiance_at(uint light, vec3 position) {
    vec3 offset = light_position(light) - position;
    return radiance_of(light) * within_range(light, dot(offset, offset));
}

// From its centre. `aim` lies in the unit disc, and keeps its density (Shirley and Chiu, "A Low Distortion Map Between
// Disk and Square", 1997).
vec3 point_on(const Face face, vec2 aim) {
    vec2 size = abs(aim);
    float along_edge = 4.0 / PI * atan(min(size.x, size.y) / max(max(size.x, size.y), 1e-20));
    vec2 in_square = sign(aim) * length(aim) * (size.x > size.y ? vec2(1.0, along_edge) : vec2(along_edge, 1.0));
    return face.sides * (face.is_round ? aim : in_square);
}

// Where a ray from the point meets its bright side, or -1.
float distance_along(const Face face, vec3 direction) {
    float cosine = -dot(direction, face.normal);
    float t = height_over(face) / max(cosine, 1e-12);
    vec2 squares = vec2(dot(face.sides[0], face.sides[0]), dot(face.sides[1], face.sides[1]));
    vec2 place = abs((direction * t - face.center) * face.sides) / max(squares, 1e-30);
    return cosine > 0.0 && t > 0.0 && (face.is_round ? length(place) : max(place.x, place.y)) < 1.0 ? t : -1.0;
}

// The direction to a point on any light. `aim` lies in the unit disc, and `end` becomes the distance, unless the light
// is directional.
vec3 towards_light(uint light, vec3 position, vec2 aim, inout float end) {
    if (is_area(light)) {
        Face face = face_of(light, position);
        vec3 offset = face.center + point_on(face, aim);
        end = length(offset) * (1.0 - FLUSH);
        return safe_normalize(offset);
    }
    bool is_distant = lights[light].inverse_range_squared < 0.0;
    vec3 offset = is_distant ? -lights[light].direction : light_position(light) - position;
    offset += mat2x3(basis_around(safe_normalize(offset))) * aim * lights[light].size;
    end = is_distant ? end : length(offset);
    return safe_normalize(offset);
}

// In proportion to the light that a matte surface gets from that point of a face.
float weight_of(vec3 to_point, vec3 normal) {
    return max(dot(normal, to_point), 0.0) / max(square(dot(to_point, to_point)), 1e-30);
}

#endif
