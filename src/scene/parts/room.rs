//! Tells a room from an object, by rays among a bare model's triangles, and finds a place in it for the camera.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, vec3};
use parry3d::query::{Ray, RayCast, RayIntersection};
use parry3d::shape::TriMesh;

use super::assets::Assets;
use super::camera::Camera;
use super::prefab::Body;
use crate::asset::Aabb;

/// In metres: the least that a room measures each way, and the height of the eye in an ordinary one.
const SMALLEST_SIDE: f32 = 1.8;
const EYE_HEIGHT: f32 = 1.6;

/// A larger model is taken for an object. Of a smaller one, only the largest triangles count.
const MOST_TRIANGLES: usize = 4_000_000;
const KEPT_TRIANGLES: usize = 40_000;

/// Shares of the model's footprint that ceilings cover, of all directions that meet a wall from the front, and of the
/// model's box that can be seen from one point. The rooms of a house are each too small a part of it.
const LEAST_CEILING: f32 = 0.15;
const LEAST_ENCLOSURE: f32 = 0.6;
const LEAST_VOLUME: f32 = 0.15;

/// Of the walls that are met, the share that is level or upright. The inside of a pot is neither.
const LEAST_SQUARENESS: f32 = 0.4;

const DIRECTIONS: u32 = 96;
const DIRECTIONS_FOR_GAPS: u32 = 8192;
const FOV: f32 = PI / 3.0;

pub struct Room {
    walls: TriMesh,
    bounds: Aabb,
}

/// What is seen all round from a point.
struct Outlook {
    is_enclosed: bool,
    volume: f32,
    bounds: Aabb,
}

struct View {
    /// The geometric mean of the distances in it, so that anything close ahead counts against it.
    depth: f32,
    /// Also grows with the share of small triangles, which are the furniture.
    worth: f32,
}

impl Room {
    /// `None` if the model cannot be one, which is quick to tell.
    pub fn candidate(body: &Body, assets: &Assets, bounds: Aabb) -> Option<Self> {
        let is_small = bounds.is_empty() || 2.0 * bounds.half_size().min_element() < SMALLEST_SIDE;
        if is_small || body.triangle_count(assets) > MOST_TRIANGLES {
            return None;
        }
        let (points, mut triangles) = body.triangles(assets);
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| points[index as usize]);
            0.5 * (b - a).cross(c - a)
        };
        let level = bounds.min.y + 0.8 * SMALLEST_SIDE;
        let is_high = |triangle: &&[u32; 3]| points[triangle[0] as usize].y > level;
        // The land around a building does not count.
        let high = Aabb::around(points.iter().copied().filter(|point| point.y > level));
        let bounds = Aabb { min: high.min.with_y(bounds.min.y), ..high };
        let size = bounds.max - bounds.min;
        let ceilings: f32 = triangles.iter().filter(is_high).map(|it| (-area(it).y).max(0.0)).sum();
        if high.is_empty() || ceilings < LEAST_CEILING * size.x * size.z {
            return None;
        }
        if triangles.len() > KEPT_TRIANGLES {
            triangles.select_nth_unstable_by(KEPT_TRIANGLES, |a, b| area(b).length().total_cmp(&area(a).length()));
            triangles.truncate(KEPT_TRIANGLES);
        }
        Some(Self { walls: TriMesh::new(points, triangles).ok()?, bounds })
    }

    pub fn encloses(&self, point: Vec3) -> bool {
        self.outlook(point).is_enclosed
    }

    /// Whether the sky can be seen from there, if only through a gap.
    pub fn has_opening(&self, point: Vec3) -> bool {
        all_round(DIRECTIONS_FOR_GAPS).any(|it| !self.walls.intersects_local_ray(&Ray::new(point, it), f32::MAX))
    }

    /// At eye level, with a long view that has much in it. `None` if the model is no room.
    pub fn camera(&self) -> Option<Camera> {
        let inside = |bounds: Aabb, shares: Vec3| bounds.min + shares * (bounds.max - bounds.min);
        let lattice = |count: u32| {
            (0..count * count).map(move |it| (Vec2::new((it % count) as f32, (it / count) as f32) + 0.5) / count as f32)
        };
        let starts = lattice(4).flat_map(|at| [0.3, 0.6].map(|y| inside(self.bounds, vec3(at.x, y, at.y))));
        let widest = starts
            .map(|it| self.outlook(it))
            .filter(|it| it.is_enclosed)
            .max_by(|a, b| a.volume.total_cmp(&b.volume))?;
        let (room, height) = (widest.bounds, widest.bounds.max.y - widest.bounds.min.y);
        if height < SMALLEST_SIDE
            || widest.volume < LEAST_VOLUME * (self.bounds.max - self.bounds.min).element_product()
        {
            return None;
        }
        // A hall, or a room in centimetres, is seen from higher up.
        let level = room.min.y + EYE_HEIGHT.clamp(0.3 * height, 0.6 * height);
        let eyes =
            lattice(9).map(|at| inside(room, vec3(at.x, 0.0, at.y)).with_y(level)).filter(|&it| self.encloses(it));
        let views =
            eyes.flat_map(|eye| (0..16).map(move |turn| (eye, Quat::from_rotation_y(TAU * turn as f32 / 16.0))));
        let rated = views.map(|(eye, turn)| (self.view_from(eye, turn, height), eye, turn));
        let (View { depth, .. }, eye, turn) = rated.max_by(|a, b| a.0.worth.total_cmp(&b.0.worth))?;
        Some(Camera::look_at(eye, eye + turn * vec3(0.0, -0.08, -1.0) * depth.max(0.1 * height), FOV))
    }

    /// `None` unless the ray meets the front of a triangle.
    fn wall(&self, origin: Vec3, direction: Vec3) -> Option<RayIntersection> {
        let hit = self.walls.cast_local_ray_and_get_normal(&Ray::new(origin, direction), f32::MAX, false);
        hit.filter(|hit| !self.walls.is_backface(hit.feature))
    }

    fn outlook(&self, point: Vec3) -> Outlook {
        let directions = all_round(DIRECTIONS);
        let hits = Vec::from_iter(
            directions.filter_map(|it| self.wall(point, it).map(|hit| (it * hit.time_of_impact, hit.normal))),
        );
        let square = hits.iter().filter(|(_, normal)| normal.y.abs() < 0.1 || normal.y.abs() > 0.98).count();
        let has_lids = [Vec3::Y, Vec3::NEG_Y].iter().all(|&it| self.wall(point, it).is_some());
        Outlook {
            is_enclosed: has_lids
                && hits.len() as f32 >= LEAST_ENCLOSURE * DIRECTIONS as f32
                && square as f32 >= LEAST_SQUARENESS * hits.len() as f32,
            volume: hits.iter().map(|(offset, _)| offset.length().powi(3)).sum::<f32>() * 4.0 * PI
                / (3 * DIRECTIONS) as f32,
            bounds: Aabb::around(hits.iter().map(|(offset, _)| point + offset)),
        }
    }

    /// `height` is the room's.
    fn view_from(&self, eye: Vec3, turn: Quat, height: f32) -> View {
        const RAYS: i32 = 45;
        let directions = (0..RAYS).map(|it| turn * vec3((it % 9 - 4) as f32 * 0.22, (it / 9 - 2) as f32 * 0.2, -1.0));
        let (mut logarithms, mut furniture) = (0.0, 0.0);
        for hit in directions.map(|it| self.wall(eye, it.normalize())) {
            logarithms += hit.map_or(0.3 * height, |it| it.time_of_impact).ln();
            let is_small =
                |it: RayIntersection| self.walls.triangle(it.feature.unwrap_face()).area() < 0.01 * height * height;
            furniture += f32::from(hit.is_some_and(is_small));
        }
        let depth = (logarithms / RAYS as f32).exp();
        View { depth, worth: depth * (0.1 + furniture / RAYS as f32).sqrt() }
    }
}

/// A Fibonacci spiral.
fn all_round(count: u32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |it| {
        let y = 1.0 - (2 * it + 1) as f32 / count as f32;
        let level = Vec2::from_angle(2.399_963 * it as f32) * (1.0 - y * y).sqrt();
        vec3(level.x, y, level.y)
    })
}
