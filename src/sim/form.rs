//! A collider's shape in its entity's space, and rapier's shape for it at each scale.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::sync::Mutex;

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};
use parry3d::math::Pose;
use parry3d::shape::{SharedShape, TriMeshFlags};
use rayon::prelude::*;

use crate::asset::Aabb;

/// In metres. Outside these, contacts drown in rounding.
const THINNEST: f32 = 0.001;
const WIDEST: f32 = 10_000.0;

/// A hull keeps the outermost points in so many directions, besides those of a cube's faces, edges and corners. Every
/// query on it visits all of them.
const HULL_DIRECTIONS: u32 = 230;

/// Centred on the origin, with Y as its axis.
#[derive(Clone, Copy)]
pub enum Solid {
    Box { size: Vec3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Cone { radius: f32, height: f32 },
}

pub enum Geometry {
    Solid(Solid),
    Hull(Vec<Vec3>),
    /// A surface with two sides and no inside.
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
}

pub struct Form {
    geometry: Geometry,
    /// By the bits of the scale, so that copies share a shape and a restart builds none.
    shapes: Mutex<HashMap<[u32; 9], SharedShape>>,
}

impl Form {
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, shapes: Mutex::default() }
    }

    /// At a scale of 1.
    pub fn is_degenerate(&self) -> bool {
        self.shape(Mat3::IDENTITY).is_err()
    }

    pub(super) fn shape(&self, scale: Mat3) -> Result<SharedShape, String> {
        let (scale, mut shapes) = (rounded(scale), self.shapes.lock().expect("nothing panics while it holds this"));
        let key = scale.to_cols_array().map(f32::to_bits);
        if let Some(shape) = shapes.get(&key) {
            return Ok(shape.clone());
        }
        let shape = self.geometry.shape(scale).map_err(|cause| format!("the `collider` is degenerate: {cause}"))?;
        Ok(shapes.entry(key).or_insert(shape).clone())
    }
}

impl Geometry {
    pub fn hull(points: &[Vec3]) -> Self {
        let outermost = |direction: Vec3| farthest(points, |point| point.dot(direction));
        let mut kept: Vec<_> = directions().collect::<Vec<_>>().into_par_iter().map(outermost).collect();
        kept.sort_by_key(|point| point.to_array().map(f32::to_bits));
        kept.dedup();
        Self::Hull(kept)
    }

    fn shape(&self, scale: Mat3) -> Result<SharedShape, String> {
        let scaled = |points: &[Vec3]| points.iter().map(|&point| scale * point).collect::<Vec<_>>();
        match self {
            Self::Solid(solid) => {
                let points = scaled(&solid.outline());
                check_size(&points)?;
                check_thickness(&points)?;
                solid.exactly(scale).map_or_else(|| Self::hull(&points).shape(Mat3::IDENTITY), Ok)
            }
            Self::Hull(points) => {
                let points = scaled(points);
                check_size(&points)?;
                check_thickness(&points)?;
                SharedShape::convex_hull(&points).ok_or_else(|| "its points have no convex hull".into())
            }
            Self::Mesh(points, triangles) => {
                let points = scaled(points);
                check_size(&points)?;
                let has_area = |triangle: &[u32; 3]| {
                    let [a, b, c] = triangle.map(|index| points[index as usize]);
                    (b - a).cross(c - a).length_squared().is_normal()
                };
                let triangles = triangles.iter().copied().filter(has_area).collect();
                SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
                    .map_err(|_| "none of its triangles has an area".into())
            }
        }
    }
}

impl Solid {
    /// `None` where `scale` turns it into a solid of another kind.
    fn exactly(self, scale: Mat3) -> Option<SharedShape> {
        let diagonal = vec3(scale.x_axis.x, scale.y_axis.y, scale.z_axis.z);
        let Vec3 { x, y, z } = (scale == Mat3::from_diagonal(diagonal)).then_some(diagonal.abs())?;
        let is_like_x = |other: f32| (other - x).abs() < 1e-3 * x;
        let (is_round, is_uniform) = (is_like_x(z), is_like_x(z) && is_like_x(y));
        match self {
            Self::Box { size } => Some(SharedShape::cuboid(size.x * x / 2.0, size.y * y / 2.0, size.z * z / 2.0)),
            Self::Sphere { radius } => is_uniform.then(|| SharedShape::ball(radius * x)),
            Self::Capsule { radius, height } if 2.0 * radius >= height => {
                Self::Sphere { radius: height / 2.0 }.exactly(scale)
            }
            Self::Capsule { radius, height } => {
                is_uniform.then(|| SharedShape::capsule_y((height / 2.0 - radius) * x, radius * x))
            }
            Self::Cylinder { radius, height } => is_round.then(|| SharedShape::cylinder(height * y / 2.0, radius * x)),
            Self::Cone { radius, height } => is_round.then(|| SharedShape::cone(height * y / 2.0, radius * x)),
        }
    }

    /// Points whose hull is close to it.
    fn outline(self) -> Vec<Vec3> {
        let rim = |radius: f32, y: f32| {
            (0..32).map(move |step| Quat::from_rotation_y(TAU * step as f32 / 32.0) * vec3(radius, y, 0.0))
        };
        match self {
            Self::Box { size } => Aabb { min: -size / 2.0, max: size / 2.0 }.corners().into(),
            Self::Sphere { radius } => directions().map(|direction| direction * radius).collect(),
            Self::Capsule { radius, height } => {
                let radius = radius.min(height / 2.0);
                directions().map(|it| it * radius + Vec3::Y * (height / 2.0 - radius).copysign(it.y)).collect()
            }
            Self::Cylinder { radius, height } => rim(radius, -height / 2.0).chain(rim(radius, height / 2.0)).collect(),
            Self::Cone { radius, height } => rim(radius, -height / 2.0).chain([Vec3::Y * height / 2.0]).collect(),
        }
    }
}

/// A rigid motion, and the scale, shear and mirroring that come before it.
pub(super) fn split(transform: Affine3A) -> (Pose, Mat3) {
    let linear = Mat3::from(transform.matrix3);
    let x = linear.x_axis.normalize_or(Vec3::X);
    let y = linear.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    let axes = Mat3::from_cols(x, y, x.cross(y));
    (Pose::from_parts(transform.translation.into(), Quat::from_mat3(&axes).normalize()), axes.transpose() * linear)
}

/// Without the noise that turning a copy leaves in its scale.
fn rounded(scale: Mat3) -> Mat3 {
    let to_13_bits = |value: f32| f32::from_bits(value.to_bits().wrapping_add(0x200) & !0x3ff);
    let [x, y, z] = [scale.x_axis, scale.y_axis, scale.z_axis]
        .map(|axis| axis.map(|value| if value.abs() <= 1e-5 * axis.length() { 0.0 } else { to_13_bits(value) }));
    Mat3::from_cols(x, y, z)
}

/// A cube's 26, and a Fibonacci spiral over the sphere.
fn directions() -> impl Iterator<Item = Vec3> {
    let of_cube =
        (0..27).filter_map(|cell| (glam::ivec3(cell % 3, cell / 3 % 3, cell / 9) - 1).as_vec3().try_normalize());
    of_cube.chain((0..HULL_DIRECTIONS).map(|index| {
        let y = 1.0 - (2 * index + 1) as f32 / HULL_DIRECTIONS as f32;
        Quat::from_rotation_y(PI * (3.0 - 5f32.sqrt()) * index as f32) * vec3((1.0 - y * y).sqrt(), y, 0.0)
    }))
}

fn farthest(points: &[Vec3], measure: impl Fn(Vec3) -> f32) -> Vec3 {
    let measured = points.iter().map(|&point| (measure(point), point));
    measured.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::ZERO, |(_, point)| point)
}

fn check_size(points: &[Vec3]) -> Result<(), String> {
    let fits = points.iter().all(|point| point.abs().cmple(Vec3::splat(WIDEST)).all());
    fits.then_some(()).ok_or_else(|| format!("it reaches more than {WIDEST} m from its entity's origin"))
}

/// Measures across the plane of a large triangle among the points.
fn check_thickness(points: &[Vec3]) -> Result<(), String> {
    let a = farthest(points, Vec3::length);
    let along = (farthest(points, |point| point.distance(a)) - a).normalize_or_zero();
    let normal = along.cross(farthest(points, |point| along.cross(point - a).length()) - a).normalize_or_zero();
    let [low, high] = [-normal, normal].map(|side| farthest(points, |point| point.dot(side)));
    let is_thick = (high - low).dot(normal) >= 0.999 * THINNEST;
    is_thick.then_some(()).ok_or_else(|| format!("it is less than {THINNEST} m thick"))
}
