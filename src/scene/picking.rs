//! Selects objects and drops them on surfaces, for the user and for the timeline.

use super::Scene;
use super::parts::{Address, Owner};
use super::play::{Director, way_to_rest};
use super::world::{Selection, World, nearest_drawable};
use crate::error::Result;

impl Scene {
    /// Selects the object that the last frame showed at `point`, which runs from -1 to 1, rightwards and down, and
    /// returns its name. Where it is selected already, the next larger object that holds it is selected, or else none.
    pub fn select_at(&mut self, point: [f32; 2], aspect: f32) -> Option<String> {
        let hit = self.drawable_at(point, aspect).map(|(object, _)| object);
        let current = self.world.objects.selection.take().filter(|it| it.node.is_none());
        self.take_over_picking();
        let world = &self.world;
        self.world.objects.selection = hit.and_then(|hit| match current.filter(|it| world.is_within(hit, it.object)) {
            None => Some(world.selection_of(hit)),
            Some(Selection { object, drawables, .. }) => {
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

    /// As `select_at`, but it starts from the very node that was hit, in an animated model too.
    pub(crate) fn select_node_at(&mut self, point: [f32; 2], aspect: f32) {
        let node_hit = self.drawable_at(point, aspect).and_then(|(object, slot)| {
            let address = self.world.object(object).address;
            let parts = &self.description.prefab(address.entity)?.body.as_ref()?.parts;
            let is_one_of_many = address.node.is_none() && parts.iter().any(|part| part.node != parts[0].node);
            self.world.node_in_slot(slot).filter(|_| is_one_of_many).map(|node| address.with_node(node))
        });
        match node_hit.filter(|hit| ![Some(*hit), Some(hit.whole())].contains(&self.selected())) {
            Some(address) => self.select(Some(address)),
            None => drop(self.select_at(point, aspect)),
        }
    }

    pub(crate) fn select(&mut self, address: Option<Address>) {
        self.take_over_picking();
        self.world.select(&self.description, address);
    }

    pub(crate) fn selected(&self) -> Option<Address> {
        self.world.selected_address()
    }

    /// A drop that more may follow before `let_go`.
    pub(crate) fn drag_to(&mut self, point: [f32; 2], aspect: f32) -> Result<()> {
        self.take_over_picking();
        let ray = self.camera(aspect).ray(point.into(), aspect);
        let Some((object, step)) = way_to_rest(&self.description, &self.world, ray)? else { return Ok(()) };
        let address = self.world.object(object).address;
        if let Some(mut placed) = self.placed(address) {
            placed.transform.translation += placed.parent.inverse().transform_vector3(step);
            self.place(address, placed.transform);
            self.catch_up();
        }
        Ok(())
    }

    pub(crate) fn let_go(&mut self) {
        self.catch_up();
        self.world.set_down();
    }

    pub(crate) fn is_selected_at(&self, point: [f32; 2], aspect: f32) -> bool {
        let is_hit = |it: &Selection| {
            it.node.is_none()
                && self.drawable_at(point, aspect).is_some_and(|hit| self.world.is_within(hit.0, it.object))
        };
        self.world.objects.selection.as_ref().is_some_and(is_hit)
    }

    pub(crate) fn selection_name(&self) -> Option<String> {
        let Address { entity, copy, node, .. } = self.selected()?;
        let prefab = self.description.prefab(entity)?;
        let name = prefab.name.clone().unwrap_or_else(|| format!("entity {entity}"));
        let copy = (copy > 0 || prefab.copies.is_some()).then(|| format!(", copy {copy}"));
        Some(name + &copy.unwrap_or_default() + &node.map(|node| format!(", node {node}")).unwrap_or_default())
    }

    /// For a world that starts the scene again. The description has put the user's objects in place.
    pub(super) fn keep_picks(&self, world: &mut World, director: &mut Director) {
        if self.is_handpicked {
            director.stop_picking(&self.description, world);
            world.select(&self.description, self.selected());
            world.isolate(self.world.isolated());
        }
    }

    /// Makes the present arrangement the one that the scene starts with.
    pub(super) fn take_over_picking(&mut self) {
        if std::mem::replace(&mut self.is_handpicked, true) && self.director.glide.is_none() {
            return;
        }
        self.director.stop_picking(&self.description, &mut self.world);
        self.catch_up();
        self.description.adjustments.clone_from(&self.world.objects.adjustments);
        self.description.adjustments.retain(|address, _| address.arrival == 0);
        self.left_by_timeline.clone_from(&self.description.adjustments);
        if !self.description.adjustments.is_empty() {
            self.hold_extent();
        }
    }

    /// Or else the ground and a fitted camera would follow what is moved.
    pub(super) fn hold_extent(&mut self) {
        self.description.extent = Some(self.world.frame_of_interest);
    }

    /// Brings the entities up to date with what has been done to their objects, at the same time.
    fn catch_up(&mut self) {
        self.world.follow_adjustments(&self.description);
        self.world.update(self.world.time, &self.description.assets);
    }

    fn drawable_at(&self, point: [f32; 2], aspect: f32) -> Option<(Owner, u32)> {
        nearest_drawable(&self.world, self.assets(), self.camera(aspect).ray(point.into(), aspect), None)?.1
    }
}
