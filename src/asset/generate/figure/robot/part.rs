//! Closed pieces that can be shaped, placed and bound to joints.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec2, Vec3, Vec4, vec2, vec4};

use super::skeleton::Joint;
use crate::asset::Mesh;
use crate::asset::generate::noise::ramp;
use crate::asset::generate::shape::cuboid::cuboid;
use crate::asset::generate::shape::round::{Ring, revolve};
use crate::asset::generate::surface::{Surface, Vertex};

const RIBS_PER_METRE: f32 = 48.0;

pub struct Part(Surface);

impl Part {
    /// Its UVs keep to the middle of the texture, where the paint is blank.
    pub fn plain(surface: Surface) -> Self {
        Self(surface).each(|vertex| vertex.uv = 0.5 + 0.02 * vertex.uv)
    }

    /// `uv` lays out the panels, one to a repeat.
    pub fn panelled(surface: Surface, uv: impl Fn(&Vertex) -> Vec2) -> Self {
        Self(surface).each(|vertex| vertex.uv = uv(vertex))
    }

    /// A box with one panel on each face. `rounding` is the share of each side that an edge takes.
    pub fn casing(size: Vec3, rounding: f32) -> Self {
        let cube = cuboid(Vec3::ONE, rounding);
        let face = cube.vertices.iter().fold(Vec2::ZERO, |face, vertex| face.max(vertex.uv));
        Self::panelled(cube, |vertex| vertex.uv / face).scaled(size)
    }

    pub fn hose(from: Vec3, to: Vec3, radius: f32, spans: usize, segments: usize) -> Self {
        let hose = Self(rod(radius, from.distance(to), spans, segments)).each(|vertex| vertex.uv.y *= RIBS_PER_METRE);
        hose.pointing(to - from).at(from.midpoint(to))
    }

    pub fn scaled(self, scale: Vec3) -> Self {
        self.each(|vertex| {
            vertex.position *= scale;
            vertex.normal = (vertex.normal / scale).normalize();
            vertex.tangent = (vertex.tangent * scale).normalize();
        })
    }

    pub fn turned(self, rotation: Quat) -> Self {
        self.each(|vertex| turn(vertex, rotation))
    }

    /// Turns its Y axis to `direction`.
    pub fn pointing(self, direction: Vec3) -> Self {
        self.turned(Quat::from_rotation_arc(Vec3::Y, direction.normalize()))
    }

    /// Wraps its Y axis around a circle centred on the origin, with its middle on the X axis at `radius`.
    pub fn curled(self, radius: f32) -> Self {
        self.each(|vertex| {
            let angle = vertex.position.y / radius;
            vertex.position = vertex.position.with_y(0.0) + Vec3::X * radius;
            turn(vertex, Quat::from_rotation_z(angle));
        })
    }

    pub fn at(self, position: Vec3) -> Self {
        self.each(|vertex| vertex.position += position)
    }

    fn each(mut self, change: impl FnMut(&mut Vertex)) -> Self {
        self.0.vertices.iter_mut().for_each(change);
        self
    }

    pub fn fix(self, mesh: &mut Mesh, color: Vec3, joint: Joint) {
        self.bind(mesh, color, [joint; 2], |_| 0.0);
    }

    /// Each joint has it alone at the height given, and they share it in between.
    pub fn stretch(self, mesh: &mut Mesh, color: Vec3, (first, from): (Joint, f32), (second, to): (Joint, f32)) {
        self.bind(mesh, color, [first, second], |height| ramp(from, to, height));
    }

    fn bind(self, mesh: &mut Mesh, color: Vec3, joints: [Joint; 2], second_weight: impl Fn(f32) -> f32) {
        self.0.append_to(mesh);
        let [first, second] = joints.map(|joint| joint.index() as u16);
        mesh.joints.resize(mesh.positions.len(), [first, second, 0, 0]);
        mesh.colors.resize(mesh.positions.len(), color.extend(1.0).min(Vec4::ONE));
        let weights = self.0.vertices.iter().map(|vertex| second_weight(vertex.position.y));
        mesh.weights.extend(weights.map(|weight| vec4(1.0 - weight, weight, 0.0, 0.0)));
    }
}

fn turn(vertex: &mut Vertex, rotation: Quat) {
    for vector in [&mut vertex.position, &mut vertex.normal, &mut vertex.tangent] {
        *vector = rotation * *vector;
    }
}

/// Like a capsule, but with `spans` rows along its straight `length`, so that it can bend.
pub fn rod(radius: f32, length: f32, spans: usize, segments: usize) -> Surface {
    let ring = |along: f32, normal: Vec2| Ring { point: vec2(0.0, length * (along - 0.5)) + normal * radius, normal };
    let slant = Vec2::splat(FRAC_1_SQRT_2);
    let mut rings = vec![ring(0.0, Vec2::NEG_Y), ring(0.0, -slant.perp())];
    rings.extend((0..=spans).map(|span| ring(span as f32 / spans as f32, Vec2::X)));
    rings.extend([ring(1.0, slant), ring(1.0, Vec2::Y)]);
    revolve(&[rings], segments)
}
