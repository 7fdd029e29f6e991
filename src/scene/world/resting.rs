//! Finds where an object rests on a surface, near a point of it, and overlaps nothing.
//!
//! The object counts as its convex hull, and what is around it as triangles. Both are first taken into a space in which
//! the point is the origin, Y leads away from the surface, and the object's longest side is 1.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};
use parry3d::math::Pose;
use parry3d::query::details::intersection_test_support_map_support_map;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{SupportMap, Triangle};
use parry3d::transformation::try_convex_hull;

use super::raycast::Hit;
use crate::asset::Aabb;

/// The cosine of the steepest slope that things are lowered onto. Against a steeper one they are pushed.
const STEEPEST: f32 = 0.5;

/// An object rests between one and two of these away, so that a flat one does not fight with the surface.
const GAP: f32 = 0.0003;

/// The heights from which it is lowered, in widths of the object. The first that is free counts.
const LIFTS: [f32; 5] = [0.01, 0.06, 0.25, 0.5, 1.25];

/// Where it does not fit, it tries rings of places out to its own width.
const RINGS: u32 = 16;
const PLACES_PER_RING: u32 = 12;

/// No place that is tried reaches outside this.
const SEARCHED: Aabb = Aabb { min: vec3(-1.6, -1.1, -1.6), max: vec3(1.6, 2.3, 1.6) };

pub struct Search {
    local_from_world: Affine3A,
    /// The middle of the floor of the object's box: in the world, and the origin of `hull`.
    foot: Vec3,
    hull: Vec<Vec3>,
    bounds: Aabb,
    obstacles: Vec<Obstacle>,
}

struct Obstacle {
    triangle: Triangle,
    bounds: Aabb,
    /// It is part of what was hit.
    is_goal: bool,
}

impl Search {
    /// For the object with these vertices. `None` if it has no size.
    pub fn new(points: &[Vec3], hit: Hit) -> Option<Self> {
        let turn = Quat::from_rotation_arc(if hit.normal.y > STEEPEST { Vec3::Y } else { hit.normal }, Vec3::Y);
        let first = *points.first()?;
        let turned: Vec<_> = points.iter().map(|point| turn * (point - first)).collect();
        let bounds = Aabb::around(turned.iter().copied());
        let (foot, scale) = (bounds.center().with_y(bounds.min.y), 0.5 / bounds.half_size().max_element());
        let local: Vec<_> = scale.is_normal().then(|| turned.iter().map(|point| (point - foot) * scale).collect())?;
        Some(Self {
            local_from_world: Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::ZERO)
                * Affine3A::from_translation(-hit.point),
            foot: first + turn.inverse() * foot,
            bounds: Aabb::around(local.iter().copied()),
            hull: try_convex_hull(&local).map_or(local, |(corners, _)| corners),
            obstacles: Vec::new(),
        })
    }

    /// Whether something in that box, which `transform` puts in the world, could be in the way.
    pub fn reaches(&self, bounds: Aabb, transform: &Affine3A) -> bool {
        touch(bounds.transformed(&(self.local_from_world * *transform)), SEARCHED)
    }

    pub fn avoid(&mut self, triangles: impl Iterator<Item = [Vec3; 3]>, transform: &Affine3A, is_goal: bool) {
        let to_local = self.local_from_world * *transform;
        let (mut polygon, searched) = (Vec::new(), parry3d::bounding_volume::Aabb::new(SEARCHED.min, SEARCHED.max));
        for corners in triangles.map(|corners| corners.map(|corner| to_local.transform_point3(corner))) {
            if !touch(Aabb::around(corners), SEARCHED) {
                continue;
            }
            corners[..].clone_into(&mut polygon);
            // A floor's triangle can be so large that the gap drowns in its rounding.
            if Aabb::around(corners).half_size().max_element() > 1.0 {
                searched.clip_polygon(&mut polygon);
            }
            self.obstacles.extend(polygon.windows(2).skip(1).map(|edge| Obstacle {
                triangle: Triangle::new(polygon[0], edge[0], edge[1]),
                bounds: Aabb::around([polygon[0], edge[0], edge[1]]),
                is_goal,
            }));
        }
    }

    /// The way, in the world, to the nearest place on what was hit. Failing that, to the nearest on anything.
    pub fn step(mut self) -> Option<Vec3> {
        // The highest come first, which leaves little to do for the others.
        self.obstacles.sort_unstable_by(|a, b| b.bounds.max.y.total_cmp(&a.bounds.max.y));
        let width = (2.0 * self.bounds.max.x.max(self.bounds.max.z)).max(0.1);
        let ring = |ring: u32| {
            let spoke = Vec3::X * width * ring as f32 / RINGS as f32;
            (0..PLACES_PER_RING).map(move |it| Quat::from_rotation_y(TAU * it as f32 / PLACES_PER_RING as f32) * spoke)
        };
        let places = std::iter::once(Vec3::ZERO).chain((1..=RINGS).flat_map(ring));
        let mut rests = places.filter_map(|place| self.lower(place, width));
        let nearest = rests.next()?;
        let (place, _) = std::iter::once(nearest).chain(rests).find(|(_, is_on_goal)| *is_on_goal).unwrap_or(nearest);
        Some(self.local_from_world.inverse().transform_point3(place) - self.foot)
    }

    /// Where the foot comes to rest above or below `place`, and whether the object then touches the goal.
    fn lower(&self, place: Vec3, width: f32) -> Option<(Vec3, bool)> {
        let column = Sweep { search: self, foot: place.with_y(SEARCHED.max.y), fall: 2.0 * SEARCHED.half_size().y };
        let near: Vec<_> = self.obstacles.iter().filter(|it| touch(it.bounds, column.bounds())).collect();
        let sweep = |height: f32, fall: f32| Sweep { search: self, foot: place.with_y(height), fall };
        let is_free = |height: &f32| !near.iter().any(|obstacle| sweep(*height, 0.0).meets(obstacle));
        let start = LIFTS.map(|lift| lift * width).into_iter().find(is_free)?;

        // Once a sweep meets something every longer one does, so bisection finds the first contact.
        let farthest = start + self.bounds.max.y + GAP;
        let mut fall = farthest;
        for obstacle in &near {
            if sweep(start, fall).meets(obstacle) {
                let mut blocked = std::mem::take(&mut fall);
                while blocked - fall > GAP {
                    let middle = fall.midpoint(blocked);
                    *if sweep(start, middle).meets(obstacle) { &mut blocked } else { &mut fall } = middle;
                }
            }
        }
        let rest = place.with_y(start - (fall - GAP).max(0.0));
        let is_on_goal = near.iter().any(|it| it.is_goal && sweep(start, fall + 4.0 * GAP).meets(it));
        (fall < farthest && self.is_in_the_open(rest, width)).then_some((rest, is_on_goal))
    }

    /// Triangles have no inside. But the point that was hit is in sight, and so is outside everything.
    fn is_in_the_open(&self, foot: Vec3, width: f32) -> bool {
        let (from, to) = (Vec3::Y * LIFTS[0] * width, foot + self.hull.iter().sum::<Vec3>() / self.hull.len() as f32);
        let (ray, span) = (Ray::new(from, to - from), Aabb::around([from, to]));
        !self.obstacles.iter().any(|it| touch(it.bounds, span) && it.triangle.intersects_local_ray(&ray, 1.0))
    }
}

/// All that the object passes through as it falls.
struct Sweep<'a> {
    search: &'a Search,
    foot: Vec3,
    fall: f32,
}

impl Sweep<'_> {
    fn bounds(&self) -> Aabb {
        Aabb { min: self.search.bounds.min + self.foot - Vec3::Y * self.fall, max: self.search.bounds.max + self.foot }
    }

    fn meets(&self, obstacle: &Obstacle) -> bool {
        touch(self.bounds(), obstacle.bounds)
            && intersection_test_support_map_support_map(&Pose::IDENTITY, self, &obstacle.triangle)
    }
}

impl SupportMap for Sweep<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let corner = parry3d::utils::point_cloud_support_point(direction, &self.search.hull);
        corner + self.foot - Vec3::Y * if direction.y < 0.0 { self.fall } else { 0.0 }
    }
}

fn touch(a: Aabb, b: Aabb) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}
