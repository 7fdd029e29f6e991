//! The entities of a running scene.

mod adjusting;
pub mod arrangements;
mod map_camera;
mod objects;
mod parked;
mod pointers;
pub mod raycast;
mod resting;
mod simulate;
mod spawn;
mod state;
mod visibility;

use std::collections::HashMap;

use glam::{Affine3A, Vec3};
use hecs::{Entity, Query, Satisfies, Without};

use super::description::SceneDescription;
use super::parts::{
    Assets, Attached, Camera, ClothMesh, Deformation, Drawable, Footprint, Lamp, Moves, OwnCamera, Placement, Posed,
    Standing, WorldTransform, clip_among, find_clip, studio, unique_number,
};
use crate::asset::{Aabb, AssetError, Clip, LightKind, Model};
use crate::error::{Error, Result};
use crate::settings::Settings;
pub use adjusting::Placed;
pub use map_camera::camera_in_map;
use parked::{Parked, ParkedSurfaces};
pub use raycast::{Hit, Shown, for_each_map, for_each_shown, nearest_drawable, nearest_object};
pub use resting::Search;
pub use state::Extents;
use state::{Actor, Counts, Followed, Numbering, Objects, Physics};
pub use state::{Arrival, Revisions, Selection};

pub struct World {
    pub ecs: hecs::World,
    pub time: f64,
    pub revisions: Revisions,
    pub extents: Extents,
    /// What a fitted camera shows. It is never empty or a single point.
    pub frame_of_interest: Aabb,
    /// One past the last drawable's slot.
    pub slots: u32,
    pub(super) numbering: Numbering,
    pub(super) objects: Objects,
    pub(super) physics: Physics,
    counts: Counts,
    followed: Followed,
    actors: Vec<Actor>,
    actors_by_name: HashMap<String, Vec<usize>>,
    parked: ParkedSurfaces,
    still_extents: Extents,
    has_deformed_casters: bool,
    room_camera: Option<Camera>,
    /// The time of the last update. Actions move `time` on without one.
    updated_for: f64,
}

impl World {
    pub(super) fn empty(description: &SceneDescription) -> Self {
        let start = unique_number();
        Self {
            ecs: hecs::World::new(),
            time: 0.0,
            revisions: Revisions { start, still: start, structure: start, casters: start, latest: start },
            extents: Extents::EMPTY,
            frame_of_interest: Aabb::EMPTY,
            slots: 0,
            numbering: Numbering::default(),
            objects: Objects { adjustments: description.adjustments.clone(), ..Objects::default() },
            physics: Physics { gravity: description.gravity, ..Physics::default() },
            counts: Counts::default(),
            followed: Followed::default(),
            actors: Vec::new(),
            actors_by_name: HashMap::new(),
            parked: ParkedSurfaces::default(),
            still_extents: Extents::EMPTY,
            has_deformed_casters: false,
            room_camera: description.room_camera,
            updated_for: 0.0,
        }
    }

    pub(super) fn new(description: &SceneDescription) -> Result<Self> {
        let whole = description.prefabs.iter().try_fold(Footprint::default(), Footprint::with);
        whole.map_err(|cause| AssetError::new(&description.path, cause))?;
        let mut world = Self::empty(description);
        for prefab in &description.prefabs {
            world.spawn(description, prefab, Arrival::default())?;
        }
        world.start_route(description);
        world.update(0.0, &description.assets);
        world.set_floors_aside(&description.assets);
        world.frame_of_interest = match description.extent.unwrap_or(world.extents.all) {
            bounds if bounds.is_empty() => Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE },
            point if point.min == point.max => Aabb { min: point.min - 1.0, max: point.max + 1.0 },
            bounds => bounds,
        };
        Ok(world)
    }

    fn set_floors_aside(&mut self, assets: &Assets) {
        let placed = |drawable: &Drawable, transform: &WorldTransform| drawable.bounds.transformed(&transform.0);
        let all = self.ecs.query_mut::<(&Drawable, &WorldTransform)>().into_iter();
        let standing = Standing::among(all.filter(|(it, _)| !it.is_aside).map(|(it, transform)| placed(it, transform)));
        let lowest = |(lamp, transform): (&Lamp, &WorldTransform)| match lamp.light.kind {
            LightKind::Directional => f32::MAX.copysign(transform.0.matrix3.z_axis.y),
            _ => transform.0.translation.y,
        };
        let lowest_lamp =
            self.ecs.query_mut::<(&Lamp, &WorldTransform)>().into_iter().map(lowest).fold(f32::MAX, f32::min);
        self.still_extents = Extents::EMPTY;
        for (drawable, transform) in self.ecs.query_mut::<(&mut Drawable, &WorldTransform)>().without::<&Moves>() {
            let bounds = placed(drawable, transform);
            if standing.is_dwarfed_by(bounds) {
                drawable.is_aside = true;
                // Its corners are too far off to place it within a texel, so it would shadow itself.
                drawable.casts_shadow &= lowest_lamp < bounds.max.y || standing.reaches_under(bounds);
            }
            self.still_extents.include(drawable, &transform.0, false);
        }
        self.update(0.0, assets);
    }

    /// The centre and radius of a ball that holds all that can be seen.
    pub fn reach(&self) -> (Vec3, f32) {
        let bounds = self.frame_of_interest.union(self.extents.all);
        (bounds.center(), (studio::GROUND_RADIUS + 2.0) * bounds.half_size().length())
    }

    pub fn deformation(&self, posed: Posed) -> Deformation<'_> {
        self.actors[posed.rig].rig.deformation(posed)
    }

    /// The drawables of the selected object.
    pub fn selected(&self) -> &[Entity] {
        self.objects.selection.as_ref().map_or(&[], |selection| &selection.drawables)
    }

    /// Those that the models play by themselves.
    pub(super) fn clips(&self) -> impl Iterator<Item = (&Model, &Clip)> {
        let models = self.actors.iter().map(|actor| (&*actor.rig.model, actor.own_clip));
        models.flat_map(|(model, own)| model.clips_at(own).iter().map(move |clip| (model, clip)))
    }

    /// Whether any time has been sought.
    pub(super) fn has_started(&self) -> bool {
        self.followed.animation.is_some()
    }

    /// Where its own motions put an entity at any time. Clips are left as they are now.
    pub fn transform_at(&self, entity: Entity, time: f64) -> Affine3A {
        let now = || self.ecs.get::<&WorldTransform>(entity).map_or(Affine3A::IDENTITY, |transform| transform.0);
        self.ecs.get::<&Placement>(entity).map_or_else(|_| now(), |placement| placement.at(time))
    }

    /// Moves whatever moves.
    pub(super) fn update(&mut self, time: f64, assets: &Assets) {
        self.update_among::<()>(time, assets);
    }

    /// Enough for a ray, at no cost for what is parked. `extents` leaves that out until the next `update`.
    pub(super) fn update_for_rays(&mut self, time: f64, assets: &Assets) {
        self.update_among::<Without<(), &Parked>>(time, assets);
    }

    fn update_among<Q: Query>(&mut self, time: f64, assets: &Assets) {
        let now = unique_number();
        let time_has_changed = std::mem::replace(&mut self.updated_for, time) != time;
        // Deformers move vertices all the time, with no work for each entity here.
        if time_has_changed && self.has_deformed_casters {
            self.revisions.casters = now;
        }
        self.time = time;
        self.free_spent_emitters();
        self.revisions.latest = now;
        for actor in &mut self.actors {
            let transform = actor.placement.at(time);
            actor.changed = actor.rig.update(time) | (std::mem::replace(&mut actor.transform, transform) != transform);
        }
        for (placement, transform, moves) in
            self.ecs.query_mut::<(&Placement, &mut WorldTransform, &mut Moves)>().with::<Q>()
        {
            let placed = placement.at(time);
            if std::mem::replace(&mut transform.0, placed) != placed || moves.changed_at == Moves::NEW {
                moves.changed_at = now;
            }
        }
        for (attached, transform, moves, is_drawn) in
            self.ecs.query_mut::<(&Attached, &mut WorldTransform, &mut Moves, Satisfies<&Drawable>)>()
        {
            let actor = &self.actors[attached.rig];
            if actor.changed || moves.changed_at == Moves::NEW {
                let node = if attached.is_skinned { Affine3A::IDENTITY } else { actor.rig.nodes[attached.node] };
                transform.0 = actor.transform * node * attached.offset;
                if is_drawn && actor.rig.is_hidden[attached.node] {
                    transform.0.matrix3 *= 0.0;
                }
                moves.changed_at = now;
            }
        }
        self.animate_optics();
        self.show_cloths(time_has_changed, now);
        self.extents = self.still_extents;
        for (drawable, transform, moves, posed, cloth_mesh) in self
            .ecs
            .query_mut::<(&mut Drawable, &WorldTransform, &Moves, Option<&Posed>, Option<&ClothMesh>)>()
            .with::<Q>()
        {
            if moves.changed_at == now {
                let mut determinant = transform.0.matrix3.determinant();
                let asset = assets.mesh(drawable.mesh);
                let mut bounds = asset.bounds;
                if let Some(&posed) = posed {
                    let deformation = self.actors[posed.rig].rig.deformation(posed);
                    bounds = asset.pose_bounds.posed(bounds, deformation);
                    determinant *= deformation.joints.first().map_or(1.0, |joint| joint.matrix3.determinant());
                }
                if let Some((cloth_mesh, simulation)) = cloth_mesh.zip(self.physics.simulation.as_ref()) {
                    bounds = simulation.cloths[cloth_mesh.0].bounds;
                }
                drawable.set_bounds(bounds, &transform.0);
                if std::mem::replace(&mut drawable.mirrored, determinant < 0.0) != drawable.mirrored {
                    self.revisions.structure = now;
                }
                if drawable.casts_shadow {
                    self.revisions.casters = now;
                }
            }
            self.extents.include(drawable, &transform.0, true);
        }
    }

    /// Adds or removes the ground and the sun, and changes cameras and clips, as the settings say.
    pub(super) fn follow(&mut self, settings: &Settings, description: &SceneDescription) -> Result<()> {
        if settings.ground != self.followed.ground.is_some() {
            self.followed.ground = match self.followed.ground {
                Some(ground) => self.despawn(ground),
                None => Some(self.spawn_ground(description)),
            };
        }
        if std::mem::replace(&mut self.followed.shader, settings.shader) != settings.shader {
            self.revisions.casters = unique_number();
        }
        if settings.sun != self.followed.sun.is_some() {
            self.followed.sun = match self.followed.sun {
                Some(sun) => self.despawn(sun),
                None if self.counts.lights > 0 => None,
                None => Some(self.ecs.spawn(studio::sun())),
            };
        }
        if self.followed.camera.0 != settings.file_camera {
            let found = description.find_camera(&settings.file_camera);
            let found = found.map_err(|cause| Error::usage(format!("setting `file.camera`: {cause}")))?;
            self.followed.camera = (settings.file_camera.clone(), found);
        }
        if self.followed.animation.as_ref() != Some(&settings.animation) {
            let fade = if self.followed.animation.is_some() { settings.animation_fade } else { 0.0 };
            if settings.animation == "auto" {
                self.actors.iter_mut().for_each(|actor| actor.rig.play(actor.own_clip, self.time, fade));
            } else {
                let found = clip_among(self.actors.iter().map(|actor| &*actor.rig.model), &settings.animation);
                found.map_err(|cause| Error::usage(format!("setting `animation`: {cause}")))?;
                self.fade_to(&settings.animation, None, self.time, fade);
            }
            self.followed.animation = Some(settings.animation.clone());
        }
        Ok(())
    }

    /// A scene's own change of clip, which the `animation` setting overrules.
    pub(super) fn play(&mut self, clip: &str, entity: Option<&str>, time: f64, fade: f32) {
        if self.followed.animation.as_deref() == Some("auto") {
            self.fade_to(clip, entity, time, fade);
        }
    }

    /// The one that `file.camera` names, for an image of this aspect.
    pub(super) fn named_camera(&self, aspect: f32) -> Option<Camera> {
        self.followed.camera.1.and_then(|place| self.camera_where(|own| own.place == place, aspect))
    }

    /// The one that a bare model opens with.
    pub(super) fn own_camera(&self, aspect: f32) -> Option<Camera> {
        self.camera_where(|own| own.is_default, aspect).or(self.room_camera)
    }

    /// For a bare model that plays another clip.
    pub(super) fn refit(&mut self, bounds: Aabb) {
        if std::mem::replace(&mut self.frame_of_interest, bounds) != bounds {
            self.followed.ground = self.followed.ground.and_then(|ground| self.despawn(ground));
        }
    }

    /// The studio's, if it shines. It comes back unless the scene has a light of its own.
    pub(super) fn drop_sun(&mut self) {
        self.followed.sun = self.followed.sun.and_then(|sun| self.despawn(sun));
    }

    pub(super) fn has_studio_sun(&self) -> bool {
        self.followed.sun.is_some()
    }

    fn camera_where(&self, is_wanted: impl Fn(&OwnCamera) -> bool, aspect: f32) -> Option<Camera> {
        let mut cameras = self.ecs.query::<(&OwnCamera, &WorldTransform)>();
        let (own, transform) = cameras.iter().find(|(own, _)| is_wanted(own))?;
        let (_, rotation, eye) = transform.0.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { glam::Quat::IDENTITY };
        let distance = eye.distance(self.frame_of_interest.center()).max(1e-6);
        Some(Camera { eye, rotation, lens: own.lens, distance }.widened(own.aspect.unwrap_or(0.0), aspect))
    }

    /// A model without that clip plays its own.
    fn fade_to(&mut self, clip: &str, entity: Option<&str>, time: f64, fade: f32) {
        let play = |actor: &mut Actor| {
            actor.rig.play(find_clip(&actor.rig.model, clip).unwrap_or(actor.own_clip), time, fade);
        };
        match entity {
            Some(name) => {
                self.actors_by_name.get(name).into_iter().flatten().for_each(|&it| play(&mut self.actors[it]))
            }
            None => self.actors.iter_mut().for_each(play),
        }
    }

    fn despawn(&mut self, entity: Entity) -> Option<Entity> {
        self.ecs.despawn(entity).expect("only this removes it");
        self.revisions.structure = unique_number();
        None
    }
}
