use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;

use super::*;

/// A doughnut whose seams have vertices of their own.
fn torus(side: u32) -> Mesh {
    let angle = |step: u32| std::f32::consts::TAU * (step % side) as f32 / side as f32;
    let steps = || (0..=side).flat_map(|a| (0..=side).map(move |b| (angle(a), angle(b))));
    let normal = |(a, b): (f32, f32)| Vec3::new(a.cos() * b.cos(), b.sin(), a.sin() * b.cos());
    let corners = (0..side).flat_map(|a| (0..side).map(move |b| a * (side + 1) + b));
    Mesh {
        positions: steps().map(|at| 3.0 * normal((at.0, 0.0)) + normal(at)).collect(),
        normals: steps().map(normal).collect(),
        indices: corners.flat_map(|at| [0, 1, side + 2, 0, side + 2, side + 1].map(|step| at + step)).collect(),
        ..Mesh::default()
    }
}

fn detail_of(mesh: &Mesh) -> Option<Detail> {
    of(&[Arc::new(mesh.clone())], &[], &AtomicBool::new(false)).pop().unwrap()
}

/// The triangles of the clusters that a view from `eye` chooses, and the levels that they are from.
fn cut(detail: &Detail, eye: Vec3, tolerance: f32) -> (Vec<u32>, BTreeMap<usize, usize>) {
    let will_do = |it: &GroupBounds| it.error < tolerance * eye.distance(eye.clamp(it.bounds.min, it.bounds.max));
    let (mut indices, mut levels) = (Vec::new(), BTreeMap::new());
    for (number, (level, bounds)) in detail.hierarchy.levels.iter().zip(&detail.clusters).enumerate() {
        for (cluster, bounds) in level.clusters.iter().zip(bounds) {
            let [source, group] = [bounds.source, cluster.group].map(|it| detail.groups.get(it as usize));
            if source.is_none_or(will_do) && !group.is_some_and(will_do) {
                indices.extend(level.triangles_of(cluster).flatten());
                *levels.entry(number).or_default() += 1;
            }
        }
    }
    (indices, levels)
}

#[test]
fn levels_halve_and_stay_near_the_true_surface() {
    for mesh in [torus(20), torus(48), torus(230)] {
        let Detail { hierarchy, errors, .. } = detail_of(&mesh).unwrap();
        let off = |indices: &[u32; 3]| {
            let middle = indices.iter().map(|&index| mesh.positions[index as usize]).sum::<Vec3>() / 3.0;
            ((middle.x.hypot(middle.z) - 3.0).hypot(middle.y) - 1.0).abs()
        };
        let farthest = |indices: &[u32]| indices.as_chunks().0.iter().map(off).fold(0.0, f32::max);
        for (number, (level, error)) in hierarchy.levels.iter().zip(errors).enumerate() {
            assert!(level.triangles.len() <= (mesh.indices.len() / 3) >> number, "level {number}");
            let off = farthest(&Vec::from_iter(level.indices())) - farthest(&mesh.indices);
            assert!(off <= 1.25 * error, "{off} at an error of {error}");
        }
        assert!(hierarchy.levels.last().unwrap().triangles.len() < build::LEAST_TRIANGLES);
    }
}

#[test]
fn the_first_level_has_every_triangle_once() {
    let mesh = torus(150);
    let sorted = |indices: Vec<u32>| {
        let turns = |&[a, b, c]: &[u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].into_iter().min();
        let mut triangles = Vec::from_iter(indices.as_chunks().0.iter().map(turns));
        triangles.sort_unstable();
        triangles
    };
    assert!(sorted(detail_of(&mesh).unwrap().hierarchy.levels[0].indices().collect()) == sorted(mesh.indices));
}

#[test]
fn every_cut_is_watertight_whether_or_not_triangles_share_vertices() {
    let smooth = torus(170);
    let positions = Vec::from_iter(smooth.indices.iter().map(|&index| smooth.positions[index as usize]));
    let soup = Mesh { indices: (0..positions.len() as u32).collect(), positions, ..Mesh::default() };
    for (mesh, scale) in [(smooth, 1.0), (soup, 4.0)] {
        let detail = detail_of(&mesh).unwrap();
        assert!(cut(&detail, 4.05 * Vec3::X, 0.008 * scale).1.len() >= 3, "a near view mixes levels");
        let views = (prop::array::uniform3(-5.0f32..5.0), 0.002f32..0.1);
        let mut runner = prop::test_runner::TestRunner::deterministic();
        let is_watertight = |(eye, tolerance): ([f32; 3], f32)| {
            let indices = cut(&detail, eye.into(), tolerance * scale).0;
            let triangles = indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| mesh.positions[index as usize]));
            // A second skin would be closed too, but would double the area.
            let area: f32 = triangles.map(|it| area_vector(it).length()).sum();
            assert!((area / (12.0 * std::f32::consts::PI.powi(2)) - 1.0).abs() < 0.1, "{area}");
            assert!(Mesh { indices, positions: mesh.positions.clone(), ..Mesh::default() }.is_closed(), "from {eye:?}");
        };
        (0..24).for_each(|_| is_watertight(views.new_tree(&mut runner).unwrap().current()));
    }
}

#[test]
fn no_normal_leaves_its_clusters_cone() {
    let mesh = torus(64);
    let (detail, mut narrow) = (detail_of(&mesh).unwrap(), 0);
    for (level, bounds) in detail.hierarchy.levels.iter().zip(&detail.clusters) {
        for (cluster, bounds) in level.clusters.iter().zip(bounds).filter(|(_, bounds)| bounds.cone.w < 1.0) {
            narrow += 1;
            for [a, b, c] in level.triangles_of(cluster).map(|it| it.map(|index| mesh.positions[index as usize])) {
                assert!((b - a).cross(c - a).angle_between(bounds.cone.truncate()) <= bounds.cone.w.asin());
            }
        }
    }
    assert!(narrow > 60, "{narrow}");
}

#[test]
fn the_hierarchy_does_not_depend_on_the_count_of_threads() {
    let built = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| detail_of(&torus(150)).unwrap().hierarchy)
    };
    assert!(built(1) == built(5));
}

#[test]
fn meshes_without_area_or_near_the_largest_floats_do_no_harm() {
    for scale in [0.0, 1e-30, 1e18, 8e37] {
        let whole = torus(50);
        let mesh = Mesh { positions: whole.positions.iter().map(|it| it * scale).collect(), ..whole };
        assert!(detail_of(&mesh).is_none_or(|detail| detail.errors.iter().all(|error| error.is_finite())), "{scale}");
    }
}

#[test]
fn a_mesh_is_closed_until_a_triangle_is_missing_or_turned_or_all_are() {
    let whole = torus(12);
    assert!(whole.is_closed());
    for first in (0..whole.indices.len()).step_by(3) {
        let (mut holed, mut turned) = (whole.clone(), whole.clone());
        holed.indices.drain(first..first + 3);
        turned.indices.swap(first, first + 1);
        assert!(!holed.is_closed() && !turned.is_closed());
    }
    assert!(!Mesh { indices: whole.indices.iter().rev().copied().collect(), ..whole }.is_closed());
}
