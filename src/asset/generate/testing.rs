//! Measurements of meshes that owe nothing to the code that builds them.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use proptest::test_runner::{Config, RngSeed};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::asset::Mesh;

pub fn try_parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.from_str(text).map_err(|error| error.to_string())
}

pub fn parse<T: DeserializeOwned>(text: &str) -> T {
    try_parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    mesh.indices.as_chunks().0.iter().map(|corners| corners.map(|corner| corner as usize))
}

/// Points to the front, and is twice as long as the triangle's area.
fn area_vector(mesh: &Mesh, triangle: [usize; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|corner| mesh.positions[corner].as_dvec3());
    (b - a).cross(c - a)
}

pub fn area(mesh: &Mesh) -> f64 {
    triangles(mesh).map(|triangle| area_vector(mesh, triangle).length() / 2.0).sum()
}

/// Negative if the mesh is inside out.
pub fn volume(mesh: &Mesh) -> f64 {
    triangles(mesh).map(|triangle| area_vector(mesh, triangle).dot(mesh.positions[triangle[0]].as_dvec3()) / 6.0).sum()
}

/// Every edge is crossed as often one way as the other, when only positions with the same bits count as one.
pub fn is_closed(mesh: &Mesh) -> bool {
    let mut crossings = HashMap::new();
    for triangle in triangles(mesh) {
        let [a, b, c] = triangle.map(|corner| mesh.positions[corner].to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *crossings.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    crossings.values().all(|&balance| balance == 0)
}

/// The smallest cosine between a vertex normal and a face that uses it.
pub fn worst_normal(mesh: &Mesh) -> f32 {
    let cosines = triangles(mesh).flat_map(|triangle| {
        let face = area_vector(mesh, triangle).normalize_or_zero().as_vec3();
        triangle.map(|corner| mesh.normals[corner].dot(face))
    });
    cosines.fold(1.0, f32::min)
}

/// How position changes with U and with V across a triangle.
pub fn uv_derivatives(mesh: &Mesh, [a, b, c]: [usize; 3]) -> [Vec3; 2] {
    let [p, q] = [b, c].map(|corner| mesh.positions[corner] - mesh.positions[a]);
    let [s, t] = [b, c].map(|corner| mesh.uvs[0][corner] - mesh.uvs[0][a]);
    [p * t.y - q * s.y, q * s.x - p * t.x].map(|derivative| derivative / s.perp_dot(t))
}

/// The smallest cosine between a tangent and growing U, or between a bitangent and shrinking V, which is up the image.
pub fn worst_tangent(mesh: &Mesh) -> f32 {
    let cosines = triangles(mesh).flat_map(|triangle| {
        let [along_u, along_v] = uv_derivatives(mesh, triangle);
        let up = -along_v.reject_from(along_u).normalize_or_zero();
        triangle.map(|corner| {
            let tangent = mesh.tangents[corner];
            let bitangent = mesh.normals[corner].cross(tangent.truncate()) * tangent.w;
            tangent.truncate().dot(along_u.normalize_or_zero()).min(bitangent.dot(up))
        })
    });
    cosines.fold(1.0, f32::min)
}

/// What the documentation of [`Mesh`] promises, for a mesh with normals, tangents and UVs.
pub fn assert_contract(mesh: &Mesh) {
    let count = mesh.positions.len();
    assert!(!mesh.indices.is_empty() && mesh.indices.len().is_multiple_of(3));
    assert!(mesh.indices.iter().all(|&index| (index as usize) < count));
    assert_eq!([mesh.normals.len(), mesh.tangents.len(), mesh.uvs[0].len()], [count; 3]);
    assert!([0, count].contains(&mesh.colors.len()) && [0, count].contains(&mesh.joints.len()));
    assert_eq!(mesh.joints.len(), mesh.weights.len());
    for vertex in 0..count {
        let (normal, tangent) = (mesh.normals[vertex], mesh.tangents[vertex]);
        assert!(mesh.positions[vertex].is_finite() && mesh.uvs[0][vertex].is_finite());
        assert!(normal.is_normalized() && tangent.truncate().is_normalized(), "{normal} {tangent}");
        assert!(normal.dot(tangent.truncate()).abs() < 1e-3 && tangent.w.abs() == 1.0, "{normal} {tangent}");
    }
    assert!(
        mesh.colors.iter().chain(&mesh.weights).all(|value| value.min_element() >= 0.0 && value.max_element() <= 1.0)
    );
    assert!(mesh.weights.iter().all(|weights| (weights.element_sum() - 1.0).abs() < 1e-5));
}
