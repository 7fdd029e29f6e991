//! Rigid bodies, in rapier's world.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Affine3A, IVec3, Vec3};
use parry3d::math::Pose;
use parry3d::shape::SharedShape;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle,
};

use super::form::split;
use super::obstacle::Obstacle;
use super::rigid::{BodyKind, Rigid};
use super::time::{STEP, time_of};
use super::{Path, Track};
use crate::asset::Aabb;

/// In metres below the lowest place where anything started. What falls farther has left the world.
const ABYSS: f32 = 100.0;

/// In kg/m³: that of wood.
const DENSITY: f32 = 500.0;

const MAX_TRIANGLES: usize = 2_000_000;

/// Bodies that start inside each other all touch, so their cost grows with the square of their number.
const MAX_IN_ONE_PLACE: u32 = 16;

struct Body {
    name: Option<Arc<str>>,
    kind: BodyKind,
    handle: RigidBodyHandle,
    previous: Pose,
}

pub struct Bodies {
    world: PhysicsWorld,
    all: Vec<Body>,
    /// These two hold indices into `all`.
    dynamic: Vec<(usize, Arc<Track>)>,
    driven: Vec<(usize, Path)>,
    latest_step: u64,
    lowest: f32,
    /// The addresses of the meshes whose triangles have been counted.
    meshes: HashSet<usize>,
    triangles: usize,
    /// How many dynamic bodies have started in each cell since the last step. Each size of body has its own grid.
    arrivals: HashMap<(i32, IVec3), u32>,
}

impl Bodies {
    pub fn new(gravity: f32) -> Self {
        let mut world = PhysicsWorld { gravity: Vec3::NEG_Y * gravity, ..PhysicsWorld::default() };
        world.integration_parameters.dt = STEP;
        Self {
            world,
            all: Vec::new(),
            dynamic: Vec::new(),
            driven: Vec::new(),
            latest_step: 0,
            lowest: f32::INFINITY,
            meshes: HashSet::new(),
            triangles: 0,
            arrivals: HashMap::new(),
        }
    }

    pub fn add(&mut self, rigid: &Rigid, path: Path, step: u64) -> Result<Option<(Arc<Track>, Affine3A)>, String> {
        let (pose, scale) = split(path(time_of(step)));
        let (shape, index) = (rigid.form.shape(scale)?, self.all.len());
        self.admit(rigid.kind, &shape, pose.translation)?;
        self.lowest = self.lowest.min(shape.compute_aabb(&pose).mins.y);
        let body = match rigid.kind {
            BodyKind::Fixed => RigidBodyBuilder::fixed(),
            BodyKind::Kinematic | BodyKind::Sensor => RigidBodyBuilder::kinematic_position_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic()
                .linvel(rigid.velocity)
                .angvel(rigid.spin)
                .linear_damping(rigid.damping[0])
                .angular_damping(rigid.damping[1])
                // All bodies are swept against fixed ones. What is thrown is swept against the others too.
                .ccd_enabled(rigid.velocity != Vec3::ZERO),
        };
        let collider = ColliderBuilder::new(shape)
            .sensor(rigid.kind == BodyKind::Sensor)
            .friction(rigid.friction)
            .restitution(rigid.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(index as u128);
        let collider = match rigid.mass {
            _ if rigid.kind != BodyKind::Dynamic => collider.density(0.0),
            Some(mass) => collider.mass(mass),
            None => collider.density(DENSITY),
        };
        let (handle, _) = self.world.insert(body.pose(pose), collider);
        self.all.push(Body { name: rigid.name.clone(), kind: rigid.kind, handle, previous: pose });
        match rigid.kind {
            BodyKind::Fixed => {}
            BodyKind::Kinematic | BodyKind::Sensor => self.driven.push((index, path)),
            BodyKind::Dynamic => {
                let track = Arc::new(Track::new(pose, step, rigid.memory));
                self.dynamic.push((index, track.clone()));
                return Ok(Some((track, Affine3A::from_mat3(scale))));
            }
        }
        Ok(None)
    }

    pub fn shift(&mut self, index: usize, step: Vec3, path: Path) {
        let body = &mut self.all[index];
        let Some(simulated) = self.world.bodies.get_mut(body.handle) else { return };
        body.previous.translation += step;
        simulated.set_translation(simulated.translation() + step, true);
        self.lowest = self.lowest.min(simulated.translation().y);
        if let Some((_, track)) = self.dynamic.iter().find(|(other, _)| *other == index) {
            simulated.set_linvel(Vec3::ZERO, true);
            simulated.set_angvel(Vec3::ZERO, true);
            track.shift(step);
        } else if let Some(driven) = self.driven.iter_mut().find(|(other, _)| *other == index) {
            driven.1 = path;
        }
    }

    /// Works out the state with the number `step`. Returns whether a body fell out of the world.
    pub fn step(&mut self, step: u64) -> bool {
        let was_idle = std::mem::replace(&mut self.latest_step, step) + 1 != step;
        for (index, path) in &self.driven {
            let (body, pose_at) = (&mut self.all[*index], |step| split(path(time_of(step))).0);
            let simulated = &mut self.world.bodies[body.handle];
            if was_idle {
                simulated.set_position(pose_at(step - 1), false);
            }
            body.previous = *simulated.position();
            simulated.set_next_kinematic_position(pose_at(step));
        }
        for (index, _) in &self.dynamic {
            self.all[*index].previous = *self.world.bodies[self.all[*index].handle].position();
        }
        self.arrivals.clear();
        self.world.step();
        let (count, abyss) = (self.dynamic.len(), self.abyss_below(f32::INFINITY));
        self.dynamic.retain(|(index, track)| {
            let handle = self.all[*index].handle;
            let pose = *self.world.bodies[handle].position();
            let stays = pose.is_finite() && pose.translation.y > abyss;
            if stays {
                track.record(pose, step);
            } else {
                track.lose();
                self.world.remove_body(handle);
            }
            stays
        });
        self.dynamic.len() < count
    }

    pub fn has_dynamic(&self) -> bool {
        !self.dynamic.is_empty()
    }

    /// The height at which something that started at the height `start` has left the world.
    pub fn abyss_below(&self, start: f32) -> f32 {
        self.lowest.min(start) - ABYSS
    }

    pub fn name(&self, index: usize) -> Option<&Arc<str>> {
        self.all[index].name.as_ref()
    }

    /// All that may reach into `bounds`, in the order in which they were added.
    pub fn near(&self, bounds: Aabb) -> Vec<Obstacle> {
        let bounds = parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max);
        let colliders = self.world.intersect_aabb_conservative(bounds, QueryFilter::default());
        let mut found: Vec<_> = colliders
            .map(|(_, collider)| {
                let index = collider.user_data as usize;
                let Body { kind, previous, handle, .. } = self.all[index];
                let (shape, pose) = (collider.shared_shape().clone(), *self.world.bodies[handle].position());
                Obstacle { index, kind, shape, previous, pose }
            })
            .collect();
        found.sort_unstable_by_key(|obstacle| obstacle.index);
        found
    }

    /// Brings a dynamic body towards `speed` along `direction`, with at most `force` newtons for one step.
    pub fn shove(&mut self, index: usize, direction: Vec3, speed: f32, force: f32) {
        let body = &mut self.world.bodies[self.all[index].handle];
        let impulse = ((speed - body.linvel().dot(direction)) * body.mass()).min(force * STEP);
        if impulse > 0.0 {
            body.apply_impulse(direction * impulse, true);
        }
    }

    fn admit(&mut self, kind: BodyKind, shape: &SharedShape, place: Vec3) -> Result<(), String> {
        if let Some(mesh) = shape.as_trimesh().filter(|mesh| self.meshes.insert(std::ptr::from_ref(*mesh).addr())) {
            self.triangles += mesh.indices().len();
            if self.triangles > MAX_TRIANGLES {
                return Err(format!("{} triangles in `Mesh` colliders; the limit is {MAX_TRIANGLES}", self.triangles));
            }
        }
        if kind == BodyKind::Dynamic {
            let level = shape.compute_local_aabb().extents().min_element().log2().floor();
            let count = self.arrivals.entry((level as i32, (place / level.exp2()).floor().as_ivec3())).or_default();
            *count += 1;
            if *count > MAX_IN_ONE_PLACE {
                return Err(format!("{count} dynamic bodies start inside each other; the limit is {MAX_IN_ONE_PLACE}"));
            }
        }
        Ok(())
    }
}
