//! A mesh and its levels, as something to measure distances on.

use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::TriMesh;

use super::{COARSER_LEVELS, Level};
use crate::asset::{Aabb, Mesh};

const MOST_SAMPLES: usize = 512;
const LEAST_SAMPLES: usize = 64;
/// The steps of the R2 sequence (Roberts, 2018).
const SPREAD: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

/// On a triangle, with that triangle's normal.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
}

pub struct Samples {
    /// Spread evenly by area.
    pub points: Vec<Point>,
    pub area: f32,
}

/// Each part is made when it is first needed.
pub struct Surface<'a> {
    mesh: &'a Mesh,
    pub levels: &'a [Level],
    pub bounds: Aabb,
    samples: OnceLock<Samples>,
    /// The full mesh's first.
    trees: [OnceLock<TriMesh>; 1 + COARSER_LEVELS],
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, levels: &'a [Level]) -> Self {
        Self { mesh, levels, bounds: mesh.bounds(), samples: OnceLock::new(), trees: Default::default() }
    }

    pub fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| {
            let triangles = self.mesh.indices.len() / 3;
            let area_of = |triangle: usize| f64::from(0.5 * self.area_vector(triangle).length());
            let area: f64 = (0..triangles).map(area_of).sum();
            let (count, mut covered, mut points) = (triangles.clamp(LEAST_SAMPLES, MOST_SAMPLES), 0.0, Vec::new());
            for triangle in 0..triangles {
                covered += area_of(triangle);
                while points.len() < count && (points.len() as f64 + 0.5) * area < covered * count as f64 {
                    let ([a, b, c], place) = (self.corners(triangle), (0.5 + SPREAD * points.len() as f32).fract());
                    let place = if place.element_sum() > 1.0 { 1.0 - place } else { place };
                    let normal = self.area_vector(triangle).normalize_or_zero();
                    points.push(Point { position: a + (b - a) * place.x + (c - a) * place.y, normal });
                }
            }
            Samples { points, area: area as f32 }
        })
    }

    /// The way from a point of the full mesh to the nearest one of a level.
    pub fn drift(&self, level: usize, position: Vec3) -> Vec3 {
        self.tree(1 + level, &self.levels[level].indices).project_local_point(position, false).point - position
    }

    /// Where the full mesh is first met, no further than `way` from `start`.
    pub fn hit(&self, start: Vec3, way: Vec3) -> Option<Point> {
        let (tree, ray) = (self.tree(0, &self.mesh.indices), Ray::new(start, way));
        let hit = tree.cast_local_ray_and_get_normal(&ray, 1.0, false)?;
        let normal = self.area_vector(hit.subshape as usize).normalize_or_zero();
        Some(Point { position: ray.point_at(hit.time_of_impact), normal })
    }

    fn tree(&self, place: usize, indices: &[u32]) -> &TriMesh {
        let build = || TriMesh::new(self.mesh.positions.clone(), indices.as_chunks().0.into()).expect("some triangles");
        self.trees[place].get_or_init(build)
    }

    fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.mesh.indices.as_chunks().0[triangle].map(|index| self.mesh.positions[index as usize])
    }

    fn area_vector(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a)
    }
}
