//! A clump of upright cards, each of which shows a whole image.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::asset::Mesh;
use crate::asset::generate::noise::Noise;

const GOLDEN_TURN: f32 = 0.618_034;
const HEADINGS: u32 = 7;
const ROOT_SHADE: f32 = 0.4;

pub fn tuft(size: Vec2, radius: f32, cards: u32, noise: Noise) -> Mesh {
    let level = |flat: Vec2| vec3(flat.x, 0.0, flat.y);
    let mut mesh = Mesh::default();
    for index in 0..cards {
        let card = noise.fork(index);
        // A loose sunflower spiral leaves neither gaps nor heaps, and even headings look as dense from every side.
        let turn = index as f32 * GOLDEN_TURN + card.between(0, -0.1, 0.1);
        let place = Vec2::from_angle(TAU * turn) * ((index as f32 + card.between(1, 0.0, 1.0)) / cards as f32).sqrt();
        let heading = PI * (index as f32 + card.between(2, -0.4, 0.4)) / cards.min(HEADINGS) as f32;
        let mirror = card.between(3, -1.0, 1.0).signum();
        let right = level(Vec2::from_angle(heading)) * mirror;
        let height = size.y * card.between(4, 0.7, 1.0);
        let tint = vec3(0.78, 0.95, 0.85).lerp(vec3(1.0, 0.97, 0.75), card.between(5, 0.0, 1.0));
        let tint = tint * card.between(6, 0.8, 1.0);
        // Lit as the ground is, a card does not flash dark and bright as it turns.
        let normal = (Vec3::Y + 0.3 * level(card.point(7))).normalize();

        let first = mesh.positions.len() as u32;
        for uv in [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)] {
            mesh.positions
                .push(level(place) * radius + right * (uv.x - 0.5) * size.x + Vec3::Y * (1.0 - uv.y) * height);
            mesh.normals.push(normal);
            mesh.tangents.push(right.reject_from_normalized(normal).normalize().extend(1.0));
            mesh.uvs[0].push(uv);
            mesh.colors.push(tint.lerp(tint * ROOT_SHADE, uv.y).extend(1.0));
        }
        // A double-sided material would flip the normal of the back, so the back has triangles of its own.
        mesh.indices.extend([0, 1, 2, 0, 2, 3, 0, 2, 1, 0, 3, 2].map(|corner| first + corner));
    }
    mesh
}
