//! Selects objects and drops them on surfaces, for the user and for the timeline.

use super::Scene;
use super::parts::{Address, Owner};
use super::play::{Director, way_to_rest};
use super::world::{Selection, World, nearest_object};
use crate::error::Result;

impl Scene {
    /// Selects the object that the last frame showed at `point`, which runs from -1 to 1, rightwards and down, and
    /// returns its name. Where it is selected already, the next larger object that holds it is selected, or else none.
    pub fn select_at(&mut self, point: [f32; 2], aspect: f32) -> Option<String> {
        let (hit, current) = (self.object_at(point, aspect), self.world.objects.selection.take());
        self.take_over_picking();
        let world = &self.world;
        self.world.objects.selection = hit.and_then(|hit| match current.filter(|it| world.is_within(hit, it.object)) {
            None => Some(world.selection_of(hit)),
            Some(Selection { object, drawables }) => {
                let outer = std::iter::successors(Some(object), |inner| world.object(*inner).parent);
                outer.map(|object| world.selection_of(object)).find(|outer| outer.drawables.len() > drawables.len())
            }
        });
        self.selection_name()
    }

    /// Rests the selected object on the surface at `point`. It stays where it is if there is none, or no room.
    pub fn drop_at(&mut self, point: [f32; 2], aspect: f32) -> Result<()> {
        let outcome = self.drag_to(point, aspect);
        self.let_go();
        outcome
    }

    /// A drop that more may follow before `let_go`.
    pub(crate) fn drag_to(&mut self, point: [f32; 2], aspect: f32) -> Result<()> {
        self.take_over_picking();
        let (ray, time) = (self.camera(aspect).ray(point.into(), aspect), self.world.time);
        if let Some((object, step)) = way_to_rest(&self.description, &self.world, ray)? {
            self.world.shift(object, step, time);
            self.take_over_picking();
        }
        Ok(())
    }

    pub(crate) fn let_go(&mut self) {
        self.world.set_down();
    }

    pub(crate) fn is_selected_at(&self, point: [f32; 2], aspect: f32) -> bool {
        let is_hit =
            |it: &Selection| self.object_at(point, aspect).is_some_and(|hit| self.world.is_within(hit, it.object));
        self.world.objects.selection.as_ref().is_some_and(is_hit)
    }

    pub(crate) fn selection_name(&self) -> Option<String> {
        let Address { entity, copy, node, .. } =
            self.world.object(self.world.objects.selection.as_ref()?.object).address;
        let prefab = self.description.all_prefabs().into_iter().find(|prefab| prefab.number == entity)?;
        let name = prefab.name.clone().unwrap_or_else(|| format!("entity {entity}"));
        let copy = (copy > 0 || prefab.copies.is_some()).then(|| format!(", copy {copy}"));
        Some(name + &copy.unwrap_or_default() + &node.map(|node| format!(", node {node}")).unwrap_or_default())
    }

    /// For a world that starts the scene again. The description has put the user's objects in place.
    pub(super) fn keep_picks(&self, world: &mut World, director: &mut Director) {
        if self.is_handpicked {
            director.stop_picking(&self.description, world);
            let selected =
                self.world.objects.selection.as_ref().map(|selection| self.world.object(selection.object).address);
            world.objects.selection =
                world.find_object(|address| Some(address) == selected).map(|it| world.selection_of(it));
        }
    }

    fn object_at(&self, point: [f32; 2], aspect: f32) -> Option<Owner> {
        nearest_object(&self.world, self.assets(), self.camera(aspect).ray(point.into(), aspect), None)?.1
    }

    /// Makes the present arrangement the one that the scene starts with.
    fn take_over_picking(&mut self) {
        self.is_handpicked = true;
        self.director.stop_picking(&self.description, &mut self.world);
        self.world.update(self.world.time, &self.description.assets);
        self.description.offsets.clone_from(&self.world.objects.offsets);
        self.description.offsets.retain(|address, _| address.arrival == 0);
        if !self.description.offsets.is_empty() {
            // Or else the ground would follow what was moved.
            self.description.extent = Some(self.world.frame_of_interest);
        }
    }
}
