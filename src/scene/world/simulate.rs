//! Joins entities to the simulation.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hecs::{Entity, EntityBuilder};

use super::World;
use crate::scene::description::SceneDescription;
use crate::scene::parts::{Attached, ClothMesh, Moves, Owner, Placement, WorldTransform, along_path, unique_number};
use crate::sim::{BodyKind, Cloth, Events, Gait, Rigid, Simulation, Stride, Walker, Weave};

impl World {
    pub fn cloth(&self, cloth_mesh: ClothMesh) -> &Cloth {
        &self.physics.simulation.as_ref().expect("it was made for the cloth").cloths[cloth_mesh.0]
    }

    /// Takes one step, unless `time` can be shown already.
    pub(in crate::scene) fn step_towards(&mut self, time: f64) -> Option<Events> {
        let events = self.physics.simulation.as_mut()?.step_towards(time)?;
        if events.lost_a_body {
            self.remove_the_lost();
        }
        Some(events)
    }

    /// Sets a walker down at the start of the scene's route, if it has one.
    pub(in crate::scene) fn start_route(&mut self, description: &SceneDescription) {
        if let Some((gait, route)) = description.gait.zip(description.route.clone()) {
            let route = Box::new(move |time| Affine3A::from_translation(along_path(&route, time).eye));
            self.simulation_from(self.time).walker = Some(Walker::following(gait, route));
        }
    }

    /// Unless the walker's eye is at `eye` already, a new one starts there.
    pub(in crate::scene) fn walk(&mut self, gait: Gait, eye: Vec3, stride: Stride) {
        if self.walker_eye().is_none_or(|(own, _)| own != eye) {
            self.stop_walking();
        }
        self.simulation_from(self.time).walker.get_or_insert_with(|| Walker::new(gait, eye)).command(stride);
    }

    pub(in crate::scene) fn stop_walking(&mut self) {
        self.physics.simulation.iter_mut().for_each(|simulation| simulation.walker = None);
    }

    /// With whether it is following its route.
    pub(in crate::scene) fn walker_eye(&self) -> Option<(Vec3, bool)> {
        let simulation = self.physics.simulation.as_ref()?;
        simulation.walker.as_ref().map(|walker| (walker.eye(simulation.blend(self.time)), walker.follows_route()))
    }

    /// Returns the placement of all that the body carries.
    pub(super) fn spawn_rigid(
        &mut self,
        rigid: &Rigid,
        owner: Owner,
        placement: &Placement,
        time: f64,
    ) -> Result<Placement, String> {
        if placement.is_carried() {
            return Err("a `body` cannot be inside a `Dynamic` one".into());
        }
        if placement.moves() && matches!(rigid.kind, BodyKind::Dynamic | BodyKind::Fixed) {
            return Err("its `body` has to be `Kinematic` or a `Sensor` to follow a `motion`".into());
        }
        let carrier = self.simulation_from(time).add_body(rigid, placement.clone().into_path())?;
        self.physics.bodies.push((owner, placement.clone()));
        Ok(match carrier {
            Some((track, scale)) => Placement::carried_by(track).then(scale),
            None => placement.clone(),
        })
    }

    /// `entity` has its drawable.
    pub(super) fn spawn_cloth(
        &mut self,
        entity: &mut EntityBuilder,
        weave: &Arc<Weave>,
        placement: Placement,
        time: f64,
    ) -> Result<Entity, String> {
        let cloth_mesh = ClothMesh(self.simulation_from(time).add_cloth(weave, placement.clone().into_path())?);
        self.physics.cloths.push(placement);
        let transform = WorldTransform(Affine3A::from_translation(self.cloth(cloth_mesh).origin));
        Ok(self.ecs.spawn(entity.add_bundle((cloth_mesh, transform, Moves { changed_at: Moves::NEW })).build()))
    }

    pub(super) fn show_cloths(&mut self, time_has_changed: bool, now: u64) {
        let Some(simulation) = &mut self.physics.simulation else { return };
        let blend = simulation.blend(self.time);
        for (cloth_mesh, moves) in self.ecs.query_mut::<(&ClothMesh, &mut Moves)>() {
            if time_has_changed || moves.changed_at == Moves::NEW {
                simulation.cloths[cloth_mesh.0].show(blend);
                moves.changed_at = now;
            }
        }
    }

    /// Made when it is first needed, so that other scenes pay nothing.
    fn simulation_from(&mut self, time: f64) -> &mut Simulation {
        self.physics.simulation.get_or_insert_with(|| Box::new(Simulation::new(self.physics.gravity, time)))
    }

    fn remove_the_lost(&mut self) {
        let is_lost = |placement: Option<&Placement>, attached: Option<&Attached>| {
            placement.or(attached.map(|it| &self.actors[it.rig].placement)).is_some_and(Placement::is_lost)
        };
        let lost: Vec<_> = (self.ecs.query::<(Entity, Option<&Placement>, Option<&Attached>)>().iter())
            .filter_map(|(entity, placement, attached)| is_lost(placement, attached).then_some(entity))
            .collect();
        for entity in lost {
            self.despawn(entity);
        }
        self.revisions.casters = unique_number();
    }
}
