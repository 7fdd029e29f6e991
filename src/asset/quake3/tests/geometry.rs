//! Patches and brushes, against their formulas.

use std::collections::HashMap;

use bytemuck::Zeroable;
use glam::{Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::asset::quake3::bsp::Bsp;
use crate::asset::quake3::collision;
use crate::asset::quake3::entities::Placed;
use crate::asset::quake3::lumps::*;
use crate::asset::quake3::patch::{Triangles, tessellate};

fn patches(grids: &[[Vec3; 9]]) -> HashMap<usize, Triangles> {
    let vertices: Vec<_> = grids.iter().flatten().map(|&position| Vertex { position, ..Vertex::zeroed() }).collect();
    let face = |index| Face {
        kind: Face::PATCH,
        vertices: Span::of(9 * index..9 * index + 9),
        size: [3, 3],
        ..Face::zeroed()
    };
    tessellate(&(0..grids.len()).map(face).collect::<Vec<_>>(), &vertices).unwrap()
}

fn point() -> impl Strategy<Value = Vec3> {
    [-100.0f32..100.0, -100.0f32..100.0].prop_map(|[y, z]| vec3(0.0, y, z))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// One lies on each side of x = 0. They run opposite ways, and one is far more bent than the other.
    #[test]
    fn patches_that_share_a_curve_share_its_vertices(edge in [point(), point(), point()], far in [point(), point(), point()]) {
        let edge = edge.map(|point| point / 20.0);
        let left = std::array::from_fn(|index| edge[index % 3] - Vec3::X * (index / 3) as f32);
        let right = std::array::from_fn(|index| {
            let (row, column) = (2 - index / 3, index % 3);
            (if column == 0 { edge } else { far })[row] + Vec3::X * column as f32
        });
        let cut = patches(&[left, right]);
        let on_edge = |face| cut[&face].vertices.iter().map(|vertex: &Vertex| vertex.position).filter(|it| it.x == 0.0);
        prop_assert_eq!(on_edge(0).collect::<Vec<_>>(), on_edge(1).rev().collect::<Vec<_>>());
    }
}

#[test]
fn a_patch_stays_within_half_a_unit_of_its_parabola() {
    for (height, triangles) in [(0.0, 2), (7.0, 8), (100.0, 32)] {
        let grid = std::array::from_fn(|at| {
            vec3((at % 3) as f32 - 1.0, (at / 3) as f32, if at % 3 == 1 { 2.0 * height } else { 0.0 })
        });
        let Triangles { vertices, indices } = &patches(&[grid])[&0];
        assert_eq!(indices.len() / 3, triangles);
        for pair in indices.windows(2).step_by(3) {
            let middle = vertices[pair[0] as usize].position.midpoint(vertices[pair[1] as usize].position);
            assert!((middle.z - height * (1.0 - middle.x * middle.x)).abs() <= 0.5);
        }
    }
}

#[test]
fn a_brush_becomes_the_closed_hull_of_its_sides() {
    // A corner of a cube, with a side that only touches its tip.
    let sides = [(Vec3::NEG_X, 0.0), (Vec3::NEG_Y, 0.0), (Vec3::NEG_Z, 0.0), (Vec3::ONE, 60.0), (Vec3::Z, 60.0)];
    let plane = |(normal, reach): (Vec3, f32)| Plane { normal: normal.normalize(), distance: reach / normal.length() };
    let triangles = |contents| {
        let bsp = Bsp {
            planes: sides.map(plane).into(),
            sides: (0..5).map(|plane| Side { plane, shader: 0 }).collect(),
            brushes: vec![Brush { sides: Span::of(0..5), shader: 0 }],
            shaders: vec![ShaderRef { contents, ..ShaderRef::zeroed() }],
            ..Bsp::default()
        };
        let model = Model { brushes: Span::of(0..1), ..Model::zeroed() };
        collision::triangles(&bsp, &[Placed { model, origin: Vec3::splat(7.0), is_solid: true }], &HashMap::new())
            .unwrap()
    };
    const WATER: u32 = 32;
    const PLAYER_CLIP: u32 = 0x1_0000;
    assert_eq!([ShaderRef::SOLID, PLAYER_CLIP, WATER].map(|contents| triangles(contents).len()), [4, 4, 0]);
    let volume: f32 = triangles(ShaderRef::SOLID).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
    assert!((volume - 36_000.0).abs() < 1.0, "{volume}");
}
