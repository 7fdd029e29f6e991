// The hit at a point of any triangle of any instance, in any stage. Include it before the other headers of materials.
// The steps are ray differentials (Igehy, "Tracing Ray Differentials", 1999).
#ifndef HIT_FROM_TRIANGLE_GLSL
#define HIT_FROM_TRIANGLE_GLSL

#define MIXED_MATERIALS
#define DEFORMER_OF(number) deformers[number]

#include "lib/hit.glsl"
#include "lib/triangle.glsl"

// A ray that grazes a triangle more than this has its footprint cut short.
const float LEAST_RAY_COSINE = 1e-3;

struct Ray {
    vec3 origin;
    vec3 direction; // Of length 1.
    mat2x3 origin_steps;
    mat2x3 direction_steps;
};

struct Triangle {
    mat3 corners;
    vec3 magnitude; // Of the terms that those were added up from, which bounds their rounding.
};

// Through a point on the screen. `pixel` is a pixel's size in UV.
Ray camera_ray(vec2 uv, vec2 pixel) {
    vec3 start = position_at(uv, 1.0);
    mat2x3 others = mat2x3(position_at(uv + vec2(pixel.x, 0.0), 1.0), position_at(uv + vec2(0.0, pixel.y), 1.0));
    vec3 v = to_viewer(start);
    return Ray(start, -v, others - mat2x3(start, start), mat2x3(v - to_viewer(others[0]), v - to_viewer(others[1])));
}

// The columns of `weights` give the value and its two steps from the three corners.
Uvs blended(mat3x4 corners, mat3 weights) {
    mat3x4 result = corners * weights;
    return Uvs(result[0], result[1], result[2]);
}

// `barycentrics` are the weights of the triangle's second and third corner.
Hit triangle_hit(uint slot, uint triangle, vec2 barycentrics, const Ray ray, out Triangle placed) {
    Hit hit;
    uint flags = links[slot].flags;
    hit.attributes = meshes[links[slot].mesh].attributes;
    hit.material = material_of(links[slot].material, has_attribute(hit.attributes, UVS));
    hit.tint = tint_of(slot);
    hit.deformer = flags >> DEFORMER_SHIFT;
    hit.has_waves = is_deformed(slot) && deformers[hit.deformer].kind == WAVES;
    bool carries_solid = (flags & IS_MOVING) != 0 && !hit.has_waves;

    uvec3 vertices;
    mat3 corners, normals, solids;
    mat3x4 tangents, uvs, colors;
    vec3 scales;
    Placement placement = placement_of(slot);
    vec3 farthest = vec3(0.0);
    for (uint corner = 0; corner < 3; corner++) {
        uint vertex = vertices[corner] = vertex_at(slot, 3 * triangle + corner);
        mat3 gradient = deformation_of(slot, vertex).gradient;
        LocalVertex local = local_vertex(slot, vertex);
        WorldVertex v = world_vertex(placement, local, !hit.has_waves, gradient, carries_solid);
        farthest = max(farthest, abs(local.position));
        corners[corner] = position_of(slot, vertex);
        normals[corner] = v.normal;
        tangents[corner] = v.tangent;
        solids[corner] = v.solid_position;
        scales[corner] = v.thickness_scale;
        uvs[corner] = uvs_at(slot, vertex);
        colors[corner] = color_at(slot, vertex);
    }

    mat3 reach = mat3(abs(placement.linear[0]), abs(placement.linear[1]), abs(placement.linear[2]));
    placed = Triangle(corners, reach * farthest + abs(placement.translation) + abs(corners[0]));

    mat3 weights;
    weights[0] = vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 normal = safe_normalize(area_normal(corners) / max(max_of(abs(edges[0]) + abs(edges[1])), 1e-30));
    hit.position = corners[0] + edges * barycentrics;
    hit.to_viewer = -ray.direction;
    bool faces_viewer = dot(normal, hit.to_viewer) > 0.0;
    hit.is_front = faces_viewer != ((flags & IS_MIRRORED) != 0);
    hit.geometric_normal = faces_viewer ? normal : -normal;

    // The neighbouring rays, slid along this one into the triangle's plane.
    mat2x3 steps = ray.origin_steps + ray.direction_steps * dot(hit.position - ray.origin, ray.direction);
    float cosine = max(dot(hit.geometric_normal, hit.to_viewer), LEAST_RAY_COSINE);
    hit.position_steps = steps - outerProduct(hit.to_viewer, hit.geometric_normal * steps / cosine);
    float area = max(dot(cross(edges[0], edges[1]), normal), 1e-30);
    mat2x3 gradients = mat2x3(cross(edges[1], normal), cross(normal, edges[0])) / area;
    for (uint axis = 0; axis < 2; axis++) {
        vec2 change = hit.position_steps[axis] * gradients;
        weights[1 + axis] = vec3(-change.x - change.y, change);
    }

    hit.normal = normals * weights[0];
    hit.tangent = tangents * weights[0];
    hit.color = colors * weights[0];
    hit.thickness_scale = dot(scales, weights[0]);
    hit.solid_position = solids * weights[0];
    hit.solid_steps = (solids - mat3(solids[0], solids[0], solids[0])) * mat2x3(weights[1], weights[2]);
    hit.uvs[0] = blended(uvs, weights);
    // Here the constant says only that some mesh has them.
    hit.attributes &= ATTRIBUTES;
    for (uint pair = 0; pair < MORE_UV_PAIRS && has_attribute(hit.attributes, MORE_UVS); pair++) {
        hit.uvs[1 + pair] = blended(mat3x4(more_uvs_at(slot, vertices.x, pair), more_uvs_at(slot, vertices.y, pair),
                                           more_uvs_at(slot, vertices.z, pair)), weights);
    }
    return hit;
}

Hit triangle_hit(uint slot, uint triangle, vec2 barycentrics, const Ray ray) {
    Triangle unused;
    return triangle_hit(slot, triangle, barycentrics, ray, unused);
}

#endif
