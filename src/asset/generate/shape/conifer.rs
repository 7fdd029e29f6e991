//! A fir of few triangles: ragged skirts of branches, stacked on a trunk.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use crate::asset::Mesh;
use crate::asset::generate::noise::Noise;
use crate::asset::generate::surface::{Surface, Vertex, circle, face_normal};

/// From the lowest skirt up: its corners, then its reach, the height of its hem and that of its peak, out of 1.
const SKIRTS: [(u32, f32, f32, f32); 5] =
    [(10, 1.0, 0.15, 0.52), (10, 0.82, 0.32, 0.66), (8, 0.64, 0.48, 0.78), (8, 0.47, 0.63, 0.89), (8, 0.29, 0.78, 1.0)];

/// A position on a tree of height and radius 1, and its colour.
type Corner = (Vec3, Vec3);

pub fn conifer(height: f32, radius: Option<f32>, noise: Noise, foliage: Vec3, bark: Vec3) -> Mesh {
    let radius = radius.unwrap_or(height * noise.between(0, 0.25, 0.31));
    let mut triangles = trunk(bark);
    for (skirt, key) in SKIRTS.into_iter().zip(1..) {
        triangles.extend(branches(skirt, noise.fork(key), foliage));
    }

    let mut surface = Surface::default();
    for triangle in &triangles {
        let corners = triangle.map(|(position, _)| position * vec3(radius, height, radius));
        surface.fan(corners.map(|corner| Vertex::planar(corner, face_normal(corners))));
    }
    let colors = triangles.iter().flatten().map(|(_, color)| color.min(Vec3::ONE).extend(1.0));
    Mesh { colors: colors.collect(), ..surface.mesh() }
}

fn trunk(bark: Vec3) -> Vec<[Corner; 3]> {
    let root = |index| (vec3(circle(index, 5).y, 0.0, circle(index, 5).x) * 0.14, bark);
    let top = (Vec3::Y * 0.6, bark * 0.3);
    let sides = (0..5).map(|index| [top, root(index), root(index + 1)]);
    sides.chain((1..4).map(|index| [root(0), root(index + 1), root(index)])).collect()
}

/// Dark where the skirt above shades it, and light at the tips, which droop.
fn branches((corners, reach, hem, peak): (u32, f32, f32, f32), noise: Noise, foliage: Vec3) -> Vec<[Corner; 3]> {
    let start = noise.between(corners, 0.0, TAU);
    let corner = |index: u32| {
        let noise = noise.fork(index % corners);
        let (length, droop, tint) =
            if index.is_multiple_of(2) { (1.0, 0.025, vec3(1.45, 1.3, 1.0)) } else { (0.66, -0.025, Vec3::splat(0.7)) };
        let angle = start + TAU * ((index % corners) as f32 + noise.between(0, -0.2, 0.2)) / corners as f32;
        let out = Vec2::from_angle(angle) * reach * length * noise.between(1, 0.85, 1.0);
        let position = vec3(out.y, hem - droop * noise.between(2, 0.4, 1.6), out.x);
        (position, foliage * tint * noise.between(3, 0.85, 1.15))
    };
    let top = (Vec3::Y * peak, foliage * peak * peak);
    let underside = (Vec3::Y * (hem + 0.05), foliage * 0.3);
    let wedge = |index| [[top, corner(index), corner(index + 1)], [underside, corner(index + 1), corner(index)]];
    (0..corners).flat_map(wedge).collect()
}
