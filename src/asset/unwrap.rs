//! Gives a generated shape a second UV set in which no two triangles overlap, for lightmaps.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::Mesh;

/// Around each chart, so that filtering does not reach the next.
const PADDING_TEXELS: f32 = 2.0;

/// Triangles that are connected and face along the same axis, seen along it.
struct Chart {
    axis: usize,
    triangles: Vec<usize>,
    low: Vec2,
    size: Vec2,
}

/// For a lightmap of `texels` a side.
pub fn unwrap(mesh: &Mesh, texels: u32) -> Mesh {
    let corners = mesh.indices.as_chunks::<3>().0;
    let charts = charts(mesh, corners);
    let sizes: Vec<_> = charts.iter().map(|chart| chart.size).collect();
    // With very many charts, the padding alone would fill the map.
    let padding = (PADDING_TEXELS / texels as f32).min(0.125 / (charts.len() as f32).sqrt());
    let (mut scale, mut places) = (sizes.iter().map(|size| size.max_element()).fold(1e-12, f32::max).recip(), None);
    while places.is_none() {
        scale *= 0.97;
        places = pack(&sizes.iter().map(|size| size * scale + 2.0 * padding).collect::<Vec<_>>(), 1.0);
    }

    let (mut sources, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (chart, place) in charts.iter().zip(places.into_iter().flatten()) {
        let mut copies = HashMap::new();
        indices.extend(chart.triangles.iter().flat_map(|&triangle| corners[triangle]).map(|vertex| {
            *copies.entry(vertex).or_insert_with(|| {
                sources.push(vertex as usize);
                uvs.push(place + padding + (flatten(mesh.positions[vertex as usize], chart.axis) - chart.low) * scale);
                sources.len() as u32 - 1
            })
        }));
    }
    Mesh {
        indices,
        positions: pick(&mesh.positions, &sources),
        normals: pick(&mesh.normals, &sources),
        tangents: pick(&mesh.tangents, &sources),
        uvs: super::uv_sets([pick(&mesh.uvs[0], &sources), uvs]),
        colors: pick(&mesh.colors, &sources),
        ..Mesh::default()
    }
}

/// The corner of each rectangle in a square of that `side`, tallest first in rows; `None` if they do not fit.
pub fn pack(sizes: &[Vec2], side: f32) -> Option<Vec<Vec2>> {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b].y.total_cmp(&sizes[a].y));
    let (mut places, mut cursor, mut row_end) = (vec![Vec2::ZERO; sizes.len()], Vec2::ZERO, 0.0);
    for index in order {
        if cursor.x + sizes[index].x > side {
            cursor = Vec2::new(0.0, row_end);
        }
        places[index] = cursor;
        cursor.x += sizes[index].x;
        row_end = f32::max(row_end, cursor.y + sizes[index].y);
        if cursor.x.max(row_end) > side {
            return None;
        }
    }
    Some(places)
}

fn charts(mesh: &Mesh, corners: &[[u32; 3]]) -> Vec<Chart> {
    let points = |triangle: usize| corners[triangle].map(|vertex| mesh.positions[vertex as usize]);
    let direction = |triangle| {
        let [a, b, c] = points(triangle);
        let normal = (b - a).cross(c - a);
        // Favouring up keeps a hilly ground in one piece.
        let axis = (normal.abs() * Vec3::new(1.0, 2.0, 1.0)).max_position();
        (axis, normal[axis] < 0.0)
    };
    let mut at_vertex: HashMap<_, Vec<usize>> = HashMap::new();
    let key = |triangle, point: Vec3| (direction(triangle), point.to_array().map(f32::to_bits));
    for triangle in 0..corners.len() {
        points(triangle)
            .into_iter()
            .for_each(|point| at_vertex.entry(key(triangle, point)).or_default().push(triangle));
    }
    let (mut charts, mut is_taken) = (Vec::new(), vec![false; corners.len()]);
    for seed in 0..corners.len() {
        let (mut triangles, mut frontier) = (Vec::new(), vec![seed]);
        while let Some(triangle) = frontier.pop() {
            if !std::mem::replace(&mut is_taken[triangle], true) {
                triangles.push(triangle);
                frontier.extend(
                    points(triangle).into_iter().filter_map(|point| at_vertex.remove(&key(triangle, point))).flatten(),
                );
            }
        }
        let axis = direction(seed).0;
        let flat = || triangles.iter().flat_map(|&triangle| points(triangle)).map(|point| flatten(point, axis));
        if let Some((low, high)) = flat().reduce(Vec2::min).zip(flat().reduce(Vec2::max)) {
            charts.push(Chart { axis, triangles, low, size: high - low });
        }
    }
    charts
}

fn flatten(point: Vec3, axis: usize) -> Vec2 {
    Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3])
}

fn pick<T: Copy>(attribute: &[T], sources: &[usize]) -> Vec<T> {
    sources.iter().filter_map(|&vertex| attribute.get(vertex).copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::asset::generate::Shape;

    #[test]
    fn no_texel_belongs_to_two_triangles() {
        const TEXELS: u32 = 64;
        for text in [
            "Box(size: (1, 2, 3), bevel: 0.1)",
            "Sphere(radius: 1, segments: 12)",
            "Torus(radius: 1, tube: 0.3, segments: 12)",
            "Arch(size: (2, 3, 1), segments: 8)",
            "Terrain(size: (9, 1, 9), segments: 8)",
        ] {
            let shape = ron::from_str::<Shape>(text).unwrap().mesh();
            let mesh = unwrap(&shape, TEXELS);
            assert_eq!(mesh.indices.len(), shape.indices.len());
            assert!(mesh.uvs[1].iter().all(|uv| uv.min_element() > 0.0 && uv.max_element() < 1.0));
            let owners = |texel: u32| {
                let point = (glam::uvec2(texel % TEXELS, texel / TEXELS).as_vec2() + 0.5) / TEXELS as f32;
                let holds = |triangle: &&[u32; 3]| {
                    let [a, b, c] = triangle.map(|vertex| mesh.uvs[1][vertex as usize] - point);
                    let sides = Vec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
                    sides.min_element() > 1e-7 || sides.max_element() < -1e-7
                };
                mesh.indices.as_chunks::<3>().0.iter().filter(holds).count()
            };
            assert_eq!((0..TEXELS * TEXELS).map(owners).max(), Some(1), "{text}");
            assert!((0..TEXELS * TEXELS).map(owners).sum::<usize>() > 600, "{text} wastes its map");
        }
    }
}
