//! A boulder: a ball with slices broken off it, then weathered.

use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use crate::asset::generate::noise::Noise;
use crate::asset::generate::surface::{Surface, Vertex, circle, face_normal};

/// Below this detail the triangles are large enough to be the rock's facets, and are shaded flat.
const SMOOTH_FROM: u32 = 3;

struct Boulder {
    /// The normal of each break and its distance from the centre.
    breaks: Vec<(Vec3, f32)>,
    /// Edges sharper than the triangles can follow would come out jagged.
    sharpness: i32,
    proportions: Vec3,
    noise: Noise,
}

pub fn rock(radius: f32, noise: Noise, detail: u32) -> Surface {
    // Breaks come from all round, or one side would stay a ball.
    let sides = icosahedron().into_iter().map(face_normal).zip(0..);
    let breaks = sides.map(|(side, key)| ((side + 0.45 * noise.fork(0).direction(key)).normalize(), key));
    let boulder = Boulder {
        breaks: breaks.map(|(normal, key)| (normal, noise.fork(1).between(key, 0.55, 0.75))).collect(),
        sharpness: (2 << detail).max(18),
        proportions: vec3(1.0, noise.between(2, 0.62, 0.8), noise.between(3, 0.78, 0.95)),
        noise: noise.fork(4),
    };
    let triangles = (0..detail).fold(icosahedron(), |triangles, _| triangles.into_iter().flat_map(split).collect());

    // A tumble keeps coarse rocks from all having a corner on top.
    let tumble = Quat::from_scaled_axis(2.0 * noise.direction(5));
    let triangles: Vec<_> = triangles.into_iter().map(|corners| corners.map(|corner| tumble * corner)).collect();
    let farthest = triangles.iter().flatten().map(|&corner| boulder.point(corner).length()).fold(0.0, f32::max);

    let mut surface = Surface::default();
    for directions in triangles {
        let corners = directions.map(|direction| boulder.point(direction));
        let facing = face_normal(corners);
        // The texture is projected along whichever axis the triangle faces most.
        let axis = Vec3::AXES[facing.abs().max_position()];
        let projection = axis * facing.dot(axis).signum();
        let up = projection.cross(Vertex::planar(Vec3::ZERO, projection).tangent);
        surface.fan(directions.into_iter().zip(corners).map(|(direction, corner)| {
            let normal =
                if detail < SMOOTH_FROM { facing } else { boulder.normal(direction, 1.0 / (1 << detail) as f32) };
            let tangent = up.cross(normal).normalize_or(normal.any_orthonormal_vector());
            Vertex { normal, tangent, ..Vertex::planar(corner * (radius / farthest), projection) }
        }));
    }
    surface
}

impl Boulder {
    fn point(&self, direction: Vec3) -> Vec3 {
        // A high power picks the nearest break, and still rounds the edge between two.
        let power = self.sharpness;
        let nearness = |&(normal, distance): &(Vec3, f32)| (direction.dot(normal) / distance).max(0.0).powi(power);
        let reach = (1.0 + self.breaks.iter().map(nearness).sum::<f32>()).powf(-1.0 / power as f32);
        let views = [direction.xy(), direction.yz(), direction.zx()].into_iter().zip(0..);
        let weathering: f32 = views.map(|(view, key)| self.noise.fork(key).fractal(view / 4.0, [7, 7], 4)).sum();
        direction * self.proportions * reach * (1.0 + 0.017 * weathering)
    }

    /// Measured over `spread` radians, so that it leaves out what is too fine for the triangles.
    fn normal(&self, direction: Vec3, spread: f32) -> Vec3 {
        let (x, y) = direction.any_orthonormal_pair();
        let across = |axis: Vec3| {
            self.point((direction + axis * spread).normalize()) - self.point((direction - axis * spread).normalize())
        };
        face_normal([Vec3::ZERO, across(x), across(y)])
    }
}

/// Two poles and a zigzag belt of ten corners.
fn icosahedron() -> Vec<[Vec3; 3]> {
    let belt = |index: usize| {
        let around = circle(index, 10);
        vec3(around.y, [0.5, -0.5][index % 2], around.x).normalize()
    };
    let fifth = |first: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| belt(2 * first + step));
        [[Vec3::Y, a, c], [a, b, c], [c, b, d], [Vec3::NEG_Y, d, b]]
    };
    (0..5).flat_map(fifth).collect()
}

fn split([a, b, c]: [Vec3; 3]) -> [[Vec3; 3]; 4] {
    let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
    [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
}
