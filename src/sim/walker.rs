//! A character that walks on colliders. Its body is a column of balls that starts one step's height above its feet and
//! keeps it off walls. Its legs are rays, which find the floor.
//!
//! Rapier's own controller counts any slope short of a wall as ground, from which one could jump up a cliff.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::query::{Ray, intersection_test};
use parry3d::shape::Cuboid;

use super::bodies::Bodies;
use super::obstacle::{Gap, Obstacle};
use super::time::STEP;
use super::{BodyKind, Path};
use crate::asset::Aabb;

/// As a share of the height.
const EYE_LEVEL: f32 = 0.92;

/// There is one leg in the middle, and a ring of them at this share of the radius.
const LEGS: u32 = 8;
const STANCE: f32 = 0.7;

/// Shares of the radius: an overlap that is ignored, a gap that counts as touching, and an overlap with a dynamic body
/// from which on that passes through.
const SLOP: f32 = 0.005;
const TOUCHING: f32 = 0.05;
const PASSING: f32 = 0.2;

/// In metres per second.
const TERMINAL_SPEED: f32 = 55.0;

/// In newtons.
const STRENGTH: f32 = 600.0;

/// The share of a stair that the eye has still to follow after a step of time.
const EYE_LAG: f32 = 0.8;

/// Lengths are in metres.
#[derive(Clone, Copy)]
pub struct Gait {
    pub radius: f32,
    pub height: f32,
    pub speed: f32,
    /// The highest stair.
    pub step: f32,
    /// The steepest floor, in radians.
    pub slope: f32,
    /// How high the feet get.
    pub jump: f32,
}

/// What the walker is told to do.
#[derive(Clone, Copy, Default)]
pub struct Stride {
    /// Level, in the world, as a multiple of the gait's speed.
    pub heading: Vec3,
    pub jump: bool,
}

/// The walker has begun to touch a body that has a name.
pub struct Touch {
    pub name: Arc<str>,
    pub point: Vec3,
    pub normal: Vec3,
}

pub struct Walker {
    gait: Gait,
    stride: Stride,
    /// What it makes for until it is given a command.
    route: Option<Path>,
    start: Vec3,
    is_placed: bool,
    feet: Vec3,
    /// Upwards.
    speed: f32,
    /// The body that it stands on.
    floor: Option<usize>,
    /// Held up by its body, as in a crevice. It can jump out.
    is_wedged: bool,
    /// How far the eye is above where it belongs.
    lag: f32,
    /// Before and after the last step.
    eyes: [Vec3; 2],
    touching: Vec<usize>,
}

impl Walker {
    pub fn new(gait: Gait, eye: Vec3) -> Self {
        Self {
            gait,
            stride: Stride::default(),
            route: None,
            start: eye,
            is_placed: false,
            feet: eye - Vec3::Y * gait.height * EYE_LEVEL,
            speed: 0.0,
            floor: None,
            is_wedged: false,
            lag: 0.0,
            eyes: [eye; 2],
            touching: Vec::new(),
        }
    }

    /// It starts where `route` does, and keeps under it as well as its speed and the walls allow.
    pub fn following(gait: Gait, route: Path) -> Self {
        let start = route(0.0).translation.into();
        Self { route: Some(route), ..Self::new(gait, start) }
    }

    pub fn follows_route(&self) -> bool {
        self.route.is_some()
    }

    /// A jump waits for the next step, however many frames come first.
    pub fn command(&mut self, stride: Stride) {
        self.route = None;
        self.stride = Stride { jump: stride.jump || self.stride.jump, ..stride };
    }

    pub fn eye(&self, blend: f32) -> Vec3 {
        self.eyes[0].lerp(self.eyes[1], blend)
    }

    /// The step that ends at `time`.
    pub(super) fn step(&mut self, time: f64, bodies: &mut Bodies, gravity: f32) -> Vec<Touch> {
        if self.feet.y < bodies.abyss_below(self.start.y) {
            *self = Self { stride: self.stride, route: self.route.take(), ..Self::new(self.gait, self.start) };
        }
        let velocity = self.route.as_ref().map_or(self.stride.heading * self.gait.speed, |route| {
            ((Vec3::from(route(time).translation) - self.feet).with_y(0.0) / STEP).clamp_length_max(self.gait.speed)
        });
        let reach = 2.0 * self.gait.height + (velocity.length() + self.speed.abs()) * STEP;
        let (sensors, mut solids): (Vec<_>, Vec<_>) = (bodies
            .near(Aabb { min: self.feet - reach, max: self.feet + reach }))
        .into_iter()
        .partition(|it| it.kind == BodyKind::Sensor);
        // Such as a shot, which starts inside the walker.
        solids.retain(|it| it.kind != BodyKind::Dynamic || self.depth_in(it) < PASSING * self.gait.radius);

        self.settle(&solids);
        if std::mem::take(&mut self.stride.jump) && (self.floor.is_some() || self.is_wedged) {
            (self.speed, self.floor) = ((2.0 * gravity * self.gait.jump).sqrt(), None);
        }
        // Short enough to pass through nothing, and for the legs to find the steepest floor.
        let longest = (self.gait.radius / 2.0).min(self.gait.step / self.gait.slope.tan().max(1.0));
        let pieces = (velocity.length() * STEP / longest).ceil();
        (0..pieces as u32).for_each(|_| self.advance(&solids, velocity * STEP / pieces));
        self.is_wedged = false;
        if self.floor.is_none() {
            self.fly(&solids, gravity);
        }
        self.lag = (self.lag * EYE_LAG).clamp(-self.gait.step, self.gait.step);
        self.eyes = [self.eyes[1], self.feet + Vec3::Y * (self.gait.height * EYE_LEVEL + self.lag)];

        for solid in solids.iter().filter(|it| it.kind == BodyKind::Dynamic) {
            if let Some(away) = self.gap_to(solid).and_then(|gap| (-gap.normal.with_y(0.0)).try_normalize()) {
                bodies.shove(solid.index, away, velocity.dot(away), STRENGTH);
            }
        }
        self.new_touches(&solids, &sensors, bodies)
    }

    /// Goes along with the floor, and gets out of whatever has moved into it.
    fn settle(&mut self, solids: &[Obstacle]) {
        if !std::mem::replace(&mut self.is_placed, true) {
            // An eye that starts too low has its feet under the floor.
            self.stand(solids, self.gait.height * EYE_LEVEL, 0.0);
        }
        if let Some(floor) = solids.iter().find(|it| Some(it.index) == self.floor && it.kind == BodyKind::Kinematic) {
            self.feet += floor.shift(self.feet);
        }
        self.push_out(solids, 2.0 * SLOP, |normal, depth| normal * depth);
        if self.floor.is_some() {
            self.stand(solids, self.gait.step, self.gait.step);
        }
    }

    /// A level move. Whatever the body meets counts as an upright wall, so that no steep slope lifts it.
    fn advance(&mut self, solids: &[Obstacle], piece: Vec3) {
        let (before, allowed) = ((self.feet, self.floor, self.lag), self.depth(solids).max(SLOP * self.gait.radius));
        self.feet += piece;
        self.push_out(solids, 0.1 * SLOP, |normal, depth| {
            let level = normal.with_y(0.0);
            level.normalize_or_zero() * (depth / level.length()).min(piece.length())
        });
        if self.floor.is_some() {
            self.stand(solids, self.gait.step, self.gait.step);
        }
        if self.depth(solids) > allowed {
            (self.feet, self.floor, self.lag) = before;
        }
    }

    /// Rises or falls for a step.
    fn fly(&mut self, solids: &[Obstacle], gravity: f32) {
        let speed = (self.speed - gravity * STEP).max(-TERMINAL_SPEED);
        let (rise, from) = ((std::mem::replace(&mut self.speed, speed) + speed) / 2.0 * STEP, self.feet.y);
        let pieces = (rise.abs() / (self.gait.radius / 2.0)).ceil();
        for _ in 0..pieces as u32 {
            if rise < 0.0 && self.stand(solids, self.gait.step, -rise / pieces) {
                return;
            }
            self.feet.y += rise / pieces;
            self.push_out(solids, 0.0, |normal, depth| normal * depth);
        }
        if (self.feet.y - from) / rise < 0.1 && self.depth(solids) > -SLOP * self.gait.radius {
            (self.speed, self.is_wedged) = (0.0, rise < 0.0);
        }
    }

    /// Puts the feet on the highest floor from `above` them to `below` them. Returns whether there is one.
    fn stand(&mut self, solids: &[Obstacle], above: f32, below: f32) -> bool {
        let Gait { radius, slope, .. } = self.gait;
        let (above, below) = (above + SLOP * radius, below + SLOP * radius);
        let ring =
            (0..LEGS).map(|leg| Quat::from_rotation_y(TAU * leg as f32 / LEGS as f32) * Vec3::X * STANCE * radius);
        let hips = ring.chain([Vec3::ZERO]).map(|offset| self.feet + offset + Vec3::Y * above);
        let hits = hips.flat_map(|hip| {
            solids.iter().filter_map(move |solid| {
                let ray = Ray::new(hip, Vec3::NEG_Y);
                let hit = solid.shape.cast_ray_and_get_normal(&solid.pose, &ray, above + below, true)?;
                let is_floor = hit.time_of_impact > 0.0 && hit.normal.y.abs() >= slope.cos() - 1e-4;
                is_floor.then_some((above - hit.time_of_impact, solid.index))
            })
        });
        let highest = hits.max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((rise, _)) = highest {
            self.feet.y += rise;
            // The end of a fall is not eased.
            self.lag -= if self.floor.is_some() { rise } else { rise.max(0.0) };
            self.speed = 0.0;
        }
        self.floor = highest.map(|(_, index)| index);
        self.floor.is_some()
    }

    /// Undoes overlaps of more than `share` of the radius, the deepest first.
    fn push_out(&mut self, solids: &[Obstacle], share: f32, push: impl Fn(Vec3, f32) -> Vec3) {
        for _ in 0..8 {
            let gaps = solids.iter().filter_map(|solid| self.gap_to(solid));
            match gaps.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                Some(gap) if gap.distance < (1.0 - share) * self.gait.radius => {
                    self.feet += push(gap.normal, self.gait.radius - gap.distance);
                }
                _ => return,
            }
        }
    }

    /// To the middle of the nearest ball, if that touches.
    fn gap_to(&self, solid: &Obstacle) -> Option<Gap> {
        let Gait { radius, height, step, .. } = self.gait;
        let span = height - step - 2.0 * radius;
        let spaces = (span / (radius / 2.0)).ceil().max(1.0);
        let balls = (0..=spaces as u32).map(|ball| self.feet + Vec3::Y * (step + radius + span * ball as f32 / spaces));
        let gaps = balls.filter_map(|ball| solid.gap(&solid.pose, ball, (1.0 + TOUCHING) * radius));
        gaps.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn depth_in(&self, solid: &Obstacle) -> f32 {
        self.gap_to(solid).map_or(f32::MIN, |gap| self.gait.radius - gap.distance)
    }

    fn depth(&self, solids: &[Obstacle]) -> f32 {
        solids.iter().map(|solid| self.depth_in(solid)).fold(f32::MIN, f32::max)
    }

    fn new_touches(&mut self, solids: &[Obstacle], sensors: &[Obstacle], bodies: &Bodies) -> Vec<Touch> {
        let half_size = Vec3::splat(self.gait.radius).with_y(self.gait.height / 2.0);
        let (middle, whole) = (Pose::from_translation(self.feet + Vec3::Y * half_size.y), Cuboid::new(half_size));
        let entered = sensors
            .iter()
            .filter(|it| intersection_test(&middle, &whole, &it.pose, &*it.shape).is_ok_and(|test| test.intersecting));
        let underfoot = entered.map(|sensor| sensor.index).chain(self.floor).map(|index| (index, self.feet, Vec3::Y));
        let beside =
            solids.iter().filter_map(|solid| self.gap_to(solid).map(|gap| (solid.index, gap.point, gap.normal)));
        let mut now: Vec<_> = underfoot.chain(beside).collect();
        now.sort_by_key(|(index, ..)| *index);
        now.dedup_by_key(|(index, ..)| *index);
        let before = std::mem::replace(&mut self.touching, now.iter().map(|(index, ..)| *index).collect());
        let begun = now.into_iter().filter(|(index, ..)| !before.contains(index));
        begun
            .filter_map(|(index, point, normal)| Some(Touch { name: bodies.name(index)?.clone(), point, normal }))
            .collect()
    }
}
