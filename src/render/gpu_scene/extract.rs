//! What passes need of the world that fits no table, as plain lists. They are made anew for each frame.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hecs::Component;

use super::key::Entry;
use super::lights::Placed;
use crate::asset::{Aabb, Environment};
use crate::glsl::Snippet;
use crate::scene::{
    Camera, ElectricArc, Extents, Haze, Lamp, MapId, ParticleSource, Revisions, Scene, Water, World, WorldTransform,
};
use crate::settings::MOST_USER_NUMBERS;
use crate::settings::{Settings, ShadowTechnique};

/// Time starts again after this, to keep its precision.
const SECONDS_PER_HOUR: f64 = 3600.0;

/// Less cannot be seen, and a jolt never quite dies away.
const LEAST_SHAKE_DEGREES: f32 = 0.02;

/// The world at one moment.
pub struct Moment {
    pub time: f64,
    pub revisions: Revisions,
    pub extents: Extents,
    pub camera: Camera,
    /// The camera and aspect that culling keeps to, while it is frozen.
    pub frozen_view: Option<(Camera, f32)>,
    pub shake_degrees: f32,
    /// Of a lamp or the environment, at the scene's centre.
    pub strongest_lux: f32,
    pub environment: Option<Arc<Environment>>,
    pub lamps: Vec<Placed>,
    pub waters: Vec<(Water, Affine3A)>,
    pub hazes: Vec<(Haze, Affine3A)>,
    pub arcs: Vec<(ElectricArc, Affine3A)>,
    pub emitters: Vec<ParticleSource>,
    /// There is nothing but Quake levels.
    pub is_all_levels: bool,
    /// Their changes are then part of the motion, and no cut.
    pub animates_materials: bool,
    pub effects: Vec<UserEffect>,
    /// Of the uniforms in materials' snippets.
    pub user_values: [f32; MOST_USER_NUMBERS],
}

pub struct UserEffect {
    pub snippet: Arc<Snippet>,
    /// Depths, normals or motion.
    pub reads_surfaces: bool,
    pub reads_motion: bool,
}

impl UserEffect {
    fn of(snippet: &Arc<Snippet>) -> Self {
        let [depths, normals, motion] = ["scene_depth", "scene_normal", "scene_motion"].map(|it| snippet.mentions(it));
        Self { snippet: snippet.clone(), reads_surfaces: depths || normals || motion, reads_motion: motion }
    }
}

/// An instance that a pass draws by itself.
pub struct Single {
    pub entry: Entry,
    /// In its own space.
    pub bounds: Aabb,
    pub transform: Affine3A,
}

impl Single {
    pub fn center(&self) -> Vec3 {
        self.transform.transform_point3(self.bounds.center())
    }
}

impl Moment {
    /// Lightmaps and shadow rays have no bias that would hide a difference between caster and receiver.
    pub fn lod_pixels(&self, settings: &Settings) -> f32 {
        let is_traced = settings.shadows_technique == ShadowTechnique::Rays;
        if is_traced || self.lamps.iter().any(|placed| placed.lamp.baking.is_some()) { 0.0 } else { settings.lod_error }
    }

    /// `aspect` is that of the output.
    pub fn of(scene: &Scene, aspect: f32) -> Self {
        let (world, camera) = (scene.world(), scene.camera(aspect));
        let (held, (center, reach)) = (Affine3A::from_rotation_translation(camera.rotation, camera.eye), world.reach());
        let place = |entity, lamp: Lamp, transform: &WorldTransform| Placed {
            entity: Some(entity),
            lamp,
            transform: if lamp.on_camera { held * transform.0 } else { transform.0 },
        };
        let levels = world.ecs.query::<&MapId>().iter().len();
        Self {
            time: world.time,
            revisions: world.revisions,
            extents: world.extents,
            camera: camera.narrowed(center, reach),
            frozen_view: scene.frozen_view(),
            shake_degrees: Some(scene.shake_degrees()).filter(|&it| it >= LEAST_SHAKE_DEGREES).unwrap_or(0.0),
            strongest_lux: scene.strongest_lux(),
            environment: scene.environment().cloned(),
            lamps: scene.map_lamps(place),
            waters: placed(world),
            hazes: placed(world),
            arcs: placed(world),
            emitters: world.ecs.query::<&ParticleSource>().iter().cloned().collect(),
            is_all_levels: levels > 0 && levels == world.ecs.len() as usize,
            animates_materials: world.animates_materials(),
            effects: scene.effects().map(UserEffect::of).collect(),
            user_values: scene.settings().user.numbers(&scene.assets().uniforms),
        }
    }
}

/// Starts again each hour, so that single precision is enough.
pub fn shader_time(time: f64) -> f32 {
    time.rem_euclid(SECONDS_PER_HOUR) as f32
}

fn placed<T: Component + Clone>(world: &World) -> Vec<(T, Affine3A)> {
    world.ecs.query::<(&T, &WorldTransform)>().iter().map(|(it, transform)| (it.clone(), transform.0)).collect()
}
