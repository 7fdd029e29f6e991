//! A cube that turns into a sphere and a pyramid, each of which just fits inside it.
//!
//! It is built in quarters: one side, with a triangle of the top and one of the bottom. A quarter's side and top
//! become one face of the pyramid, so every edge of both solids falls between vertices that are not shared.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::asset::checked::Color;
use crate::asset::generate::pattern::{Canvas, Texel};
use crate::asset::generate::surface::{Surface, Vertex};
use crate::asset::{
    Channel, Clip, Curve, Interpolation, Map, Material, Mesh, Model, MorphTarget, Node, Primitive, Property, Texture,
};

/// Quads along an edge of the cube.
const STEPS: usize = 16;
/// The width of the pyramid where the cube's top edge lands on it.
const SHOULDER: f32 = 0.4;
const SIDES: [(Vec3, u32); 4] =
    [(Vec3::Z, 0xe8643c), (Vec3::X, 0x2f9fb0), (Vec3::NEG_Z, 0x7fb04c), (Vec3::NEG_X, 0x8a6fc4)];
const TOP_AND_BOTTOM: u32 = 0xf2c14e;
const SHAPES: [(&str, [f32; 2]); 3] = [("cube", [0.0, 0.0]), ("sphere", [1.0, 0.0]), ("pyramid", [0.0, 1.0])];
/// Seconds for which the cycle shows a shape, and then takes to reach the next.
const HOLD: f32 = 0.8;
const CHANGE: f32 = 1.2;

pub fn model() -> Model {
    let primitive = Primitive { mesh: Arc::new(mesh()), material: Arc::new(material()) };
    let node = Node { primitives: vec![primitive], morph_weights: vec![0.0; 2], ..Node::default() };

    let visits = (0..=SHAPES.len()).map(|visit| (visit as f32 * (HOLD + CHANGE), SHAPES[visit % SHAPES.len()].1));
    let mut cycle: Vec<_> = visits.flat_map(|(time, weights)| [(time, weights), (time + HOLD, weights)]).collect();
    cycle.pop();
    let stills = SHAPES.map(|(name, weights)| clip(name, &[(0.0, weights), (1.0, weights)]));
    let clips = std::iter::once(clip("cycle", &cycle)).chain(stills).collect();
    Model { nodes: vec![node], clips, ..Model::default() }
}

/// Level tangents ease each change in and out.
fn clip(name: &str, keys: &[(f32, [f32; 2])]) -> Clip {
    let curve = Curve {
        interpolation: Interpolation::CubicSpline,
        times: keys.iter().map(|&(time, _)| time).collect(),
        values: keys.iter().flat_map(|&(_, weights)| [[0.0; 2], weights, [0.0; 2]]).flatten().collect(),
    };
    Clip::new(name.into(), vec![Channel { node: 0, property: Property::MorphWeights, curve }], Vec::new())
}

fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    let [mut sphere, mut pyramid] = [(); 2].map(|()| MorphTarget::default());
    for (side, side_color) in SIDES {
        for (face, color) in [(Vec3::Y, TOP_AND_BOTTOM), (side, side_color), (Vec3::NEG_Y, TOP_AND_BOTTOM)] {
            let surface = piece(side, face);
            surface.append_to(&mut mesh);
            mesh.colors.resize(mesh.positions.len(), Color::from_srgb(color).0.extend(1.0));
            let slope = if face == Vec3::NEG_Y { face } else { (2.0 * side + Vec3::Y).normalize() };
            for &Vertex { position, normal, .. } in &surface.vertices {
                sphere.positions.push(position.normalize() / 2.0 - position);
                sphere.normals.push(position.normalize() - normal);
                pyramid.positions.push(on_pyramid(position) - position);
                pyramid.normals.push(slope - normal);
            }
        }
    }
    Mesh { morph_targets: vec![sphere, pyramid], ..mesh }
}

/// The part of the cube's `face` that belongs to the quarter on this `side`.
fn piece(side: Vec3, face: Vec3) -> Surface {
    let right = Vec3::Y.cross(side);
    // The width and height of its upper and lower edge.
    let (upper, lower, rows) = match face {
        Vec3::Y => (vec2(0.0, 0.5), vec2(1.0, 0.5), STEPS / 2),
        Vec3::NEG_Y => (vec2(1.0, -0.5), vec2(0.0, -0.5), STEPS / 2),
        _ => (vec2(1.0, 0.5), vec2(1.0, -0.5), STEPS),
    };
    let mut surface = Surface::default();
    surface.sheet(STEPS, rows, |column, row| {
        let Vec2 { x: width, y } = upper.lerp(lower, row as f32 / rows as f32);
        let position = (side / 2.0 + right * (column as f32 / STEPS as f32 - 0.5)) * width + Vec3::Y * y;
        Vertex::planar(position, face)
    });
    surface
}

fn on_pyramid(on_cube: Vec3) -> Vec3 {
    if on_cube.y == -0.5 {
        return on_cube;
    }
    let narrowing = SHOULDER + (1.0 - SHOULDER) * (0.5 - on_cube.y);
    let (x, z) = (on_cube.x * narrowing, on_cube.z * narrowing);
    vec3(x, 0.5 - 2.0 * x.abs().max(z.abs()), z)
}

/// Squares show how the surface stretches.
fn material() -> Material {
    let squares = Canvas::paint(256, 0.0, |uv| {
        let is_light = (uv * 4.0).as_uvec2().element_sum().is_multiple_of(2);
        Texel { color: Vec3::splat(if is_light { 1.0 } else { 0.6 }), height: 1.0, roughness: 1.0 }
    });
    let mut material = Material { name: "morph".into(), metallic: 0.0, roughness: 0.4, ..Material::default() };
    material.maps[Map::BaseColor as usize] = Some(Texture::new(squares.maps("morph").color));
    material
}
