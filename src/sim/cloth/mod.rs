//! A grid of masses, each with springs to its 8 neighbours. A step is many small ones with one pass over the springs
//! each (Macklin and others, "Small Steps in Physics Simulation", 2019).

mod contacts;
mod springs;
mod weave;

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3, Vec3A};

use super::Path;
use super::bodies::Bodies;
use super::time::STEP;
use crate::asset::{Aabb, Mesh};
use springs::Springs;
pub use weave::Weave;

/// In metres. Nearer nodes drown in rounding.
const CLOSEST_NODES: f32 = 0.001;

/// Substeps are short enough that hanging cloth stretches by about this share, within their range.
const SAG: f32 = 0.02;
const SUBSTEPS: [f32; 2] = [8.0, 32.0];

/// Half the density of air times a flat plate's drag coefficient, in kg/m³, across the cloth and along it.
const DRAG_ACROSS: f32 = 0.7;
const DRAG_ALONG: f32 = 0.03;

/// In kg/m², unless a mass is given.
const COTTON: f32 = 0.25;

/// The share of the difference from its neighbours' velocity that a node loses in a step.
const VISCOSITY: f32 = 0.4;

pub struct Cloth {
    /// In the world. All positions are relative to it, since a substep's movement is too small for large numbers.
    pub origin: Vec3,
    /// Positions, normals and tangents as of the last `show`, and the box around them.
    pub shown: Mesh,
    pub bounds: Aabb,
    weave: Arc<Weave>,
    path: Path,
    springs: Springs,
    substeps: u32,
    /// In kg/m².
    density: f32,
    thickness: f32,
    positions: Vec<Vec3A>,
    velocities: Vec<Vec3A>,
    /// One step before `positions`.
    previous: Vec<Vec3A>,
}

impl Cloth {
    pub(super) fn new(weave: Arc<Weave>, path: Path, time: f64, gravity: f32) -> Result<Self, String> {
        let transform = path(time);
        let positions: Vec<_> = (0..weave.count()).map(|node| transform.matrix3 * weave.at_rest(node)).collect();
        let [across, down] = [1, weave.columns].map(|node| positions[node] - positions[0]);
        let (cell_area, longer) = (across.cross(down).length(), across.length().max(down.length()));
        let spacing = cell_area / longer;
        if !(CLOSEST_NODES..f32::INFINITY).contains(&spacing) {
            return Err(format!("the `cloth` is degenerate: its nodes have to be {CLOSEST_NODES} m or more apart"));
        }
        let area = cell_area * ((weave.columns - 1) * (weave.rows - 1)) as f32;
        let substeps = STEP * (weave.columns.max(weave.rows) as f32 * gravity / (SAG * spacing)).sqrt();
        let mut cloth = Self {
            origin: transform.translation.into(),
            shown: Mesh::default(),
            bounds: Aabb::EMPTY,
            springs: Springs::new(&weave, &positions),
            substeps: substeps.ceil().clamp(SUBSTEPS[0], SUBSTEPS[1]) as u32,
            density: weave.mass.map_or(COTTON, |mass| mass / area),
            thickness: weave.thickness.unwrap_or(0.4 * longer),
            velocities: vec![Vec3A::ZERO; positions.len()],
            previous: positions.clone(),
            positions,
            weave,
            path,
        };
        cloth.show(1.0);
        Ok(cloth)
    }

    /// Puts it somewhere else at once, as it hangs. Its pins follow `path` from there.
    pub fn shift(&mut self, step: Vec3, path: Path) {
        (self.origin, self.path) = (self.origin + step, path);
    }

    /// `blend` runs from the state before the last step, at 0, to the one after it.
    pub fn show(&mut self, blend: f32) {
        let blended: Vec<_> = self.previous.iter().zip(&self.positions).map(|(a, &b)| a.lerp(b, blend)).collect();
        let frames = (0..blended.len()).map(|node| self.weave.frame(&blended, node));
        (self.shown.normals, self.shown.tangents) =
            frames.map(|(normal, tangent)| (Vec3::from(normal), tangent.extend(1.0))).unzip();
        self.shown.positions = blended.into_iter().map(Vec3::from).collect();
        self.bounds = Aabb::around(self.shown.positions.iter().copied());
    }

    /// The step that ends at `time`.
    pub(super) fn step(&mut self, time: f64, bodies: &Bodies, gravity: f32) {
        self.previous.copy_from_slice(&self.positions);
        let abyss = bodies.abyss_below(self.origin.y) - self.origin.y;
        if self.weave.pins.is_empty() && self.positions.iter().all(|position| position.y < abyss) {
            return;
        }
        let substep = STEP / self.substeps as f32;
        self.smooth_velocities();
        let falls: Vec<_> = self.air(time).map(|push| (push - Vec3A::Y * gravity) * substep * substep).collect();
        let nodes = contacts::Nodes {
            weave: &self.weave,
            origin: self.origin,
            positions: &self.positions,
            velocities: &self.velocities,
            thickness: self.thickness,
            substeps: self.substeps,
        };
        let contacts = contacts::find(&nodes, bodies);
        let placed = Affine3A::from_translation(-self.origin) * (self.path)(time);
        let goals: Vec<_> =
            self.weave.pins.iter().map(|&pin| placed.transform_point3a(self.weave.at_rest(pin))).collect();
        let mut before: Vec<_> = self.positions.iter().zip(&self.velocities).map(|(at, v)| at - v * substep).collect();
        for done in 1..=self.substeps {
            let progress = done as f32 / self.substeps as f32;
            for ((position, before), fall) in self.positions.iter_mut().zip(&mut before).zip(&falls) {
                *position += (*position - std::mem::replace(before, *position)) + fall;
            }
            for (&pin, &goal) in self.weave.pins.iter().zip(&goals) {
                self.positions[pin] = self.previous[pin].lerp(goal, progress);
            }
            self.springs.relax(&mut self.positions);
            for contact in &contacts {
                contact.resolve(&mut self.positions, &before, progress, self.weave.friction);
            }
        }
        for ((velocity, position), before) in self.velocities.iter_mut().zip(&self.positions).zip(before) {
            *velocity = (position - before) / substep;
        }
    }

    /// Damps the springs, and leaves the motion of the whole alone.
    fn smooth_velocities(&mut self) {
        let smoothed = |(node, velocity): (usize, &Vec3A)| {
            let [left, right, up, down] = self.weave.neighbours(node).map(|other| self.velocities[other]);
            velocity.lerp((left + right + up + down) / 4.0, VISCOSITY)
        };
        self.velocities = self.velocities.iter().enumerate().map(smoothed).collect();
    }

    /// The acceleration that the air gives each node.
    fn air(&self, time: f64) -> impl Iterator<Item = Vec3A> {
        let (wind, origin) = (Vec3A::from(self.weave.wind), Vec3A::from(self.origin));
        let (gust, swell) = (self.weave.gusts * wind.length(), (0.9 * time).sin() as f32);
        let phases = (DVec3::new(4.1, 5.3, 3.4) * time).map(|it| it % std::f64::consts::TAU).as_vec3a();
        self.positions.iter().zip(&self.velocities).enumerate().map(move |(node, (position, velocity))| {
            let place = origin + position;
            let eddies =
                (phases - Vec3A::new(place.y + place.z, place.z + place.x, place.x + place.y) * 2.5).map(f32::sin);
            let relative = wind * (1.0 + 0.5 * self.weave.gusts * swell) + eddies * (0.5 * gust) - velocity;
            let across = relative.project_onto_normalized(self.weave.frame(&self.positions, node).0);
            // Backward Euler, so that no wind is strong enough to push a node past its own speed.
            let rate = |drag: f32| (self.density / (drag * relative.length()) + STEP).recip();
            across * rate(DRAG_ACROSS) + (relative - across) * rate(DRAG_ALONG)
        })
    }
}
