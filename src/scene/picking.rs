//! Selects objects and drops them on surfaces, for the user and for the timeline.

use glam::Vec3;

use super::actions::Director;
use super::components::Owner;
use super::description::SceneDescription;
use super::raycast::{Shown, for_each_map, for_each_shown, nearest_object};
use super::resting::Search;
use super::world::{Address, Selection};
use super::{Scene, World};
use crate::asset::{AssetError, Topology};
use crate::error::Result;

/// Past so many vertices, the rest of an object counts as its meshes' boxes.
const HULL_VERTICES: usize = 500_000;

/// In the meshes around a drop.
const MAX_TRIANGLES: usize = 4_000_000;

const GLIDE_STEPS_PER_SECOND: f64 = 60.0;

/// How high the timeline lifts what it drags, as a share of the way.
const GLIDE_ARC: f32 = 0.3;

impl Scene {
    /// Selects the object that the last frame showed at `point`, which runs from -1 to 1, rightwards and down, and returns
    /// its name. Where it is selected already, the next larger object that holds it is selected, or else none.
    pub fn select_at(&mut self, point: [f32; 2], aspect: f32) -> Option<String> {
        let (hit, current) = (self.object_at(point, aspect), self.world.selection.take());
        self.take_over_picking();
        let world = &self.world;
        self.world.selection = hit.and_then(|hit| match current.filter(|it| world.is_within(hit, it.object)) {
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
        self.world.selection.as_ref().is_some_and(is_hit)
    }

    pub(crate) fn selection_name(&self) -> Option<String> {
        let Address { entity, copy, node, .. } = self.world.object(self.world.selection.as_ref()?.object).address;
        let prefab = self.description.all_prefabs().into_iter().find(|prefab| prefab.number == entity)?;
        let name = prefab.name.clone().unwrap_or_else(|| format!("entity {entity}"));
        let copy = (copy > 0 || prefab.copies.is_some()).then(|| format!(", copy {copy}"));
        Some(name + &copy.unwrap_or_default() + &node.map(|node| format!(", node {node}")).unwrap_or_default())
    }

    /// For a world that starts the scene again. The description has put the user's objects in place.
    pub(super) fn keep_picks(&self, world: &mut World, director: &mut Director) {
        if self.is_handpicked {
            director.stop_picking(&self.description, world);
            let selected = self.world.selection.as_ref().map(|selection| self.world.object(selection.object).address);
            world.selection = world.find_object(|address| Some(address) == selected).map(|it| world.selection_of(it));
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
        self.description.offsets.clone_from(&self.world.offsets);
        self.description.offsets.retain(|address, _| address.arrival == 0);
        if !self.description.offsets.is_empty() {
            // Or else the ground would follow what was moved.
            self.description.extent = Some(self.world.frame_of_interest);
        }
    }
}

pub fn select_named(description: &SceneDescription, world: &mut World, name: &str) {
    let named = description.all_prefabs().into_iter().find(|prefab| prefab.name.as_deref() == Some(name));
    let object = world.find_object(|address| named.is_some_and(|prefab| prefab.number == address.entity));
    world.selection = object.map(|object| world.selection_of(object));
}

/// The selected object, and how far it has to go to rest where the ray ends.
fn way_to_rest(
    description: &SceneDescription,
    world: &World,
    ray: (Vec3, Vec3),
) -> std::result::Result<Option<(Owner, Vec3)>, AssetError> {
    let (assets, selected) = (&description.assets, world.selection.as_ref().map(|selection| selection.object));
    let Some((object, (hit, goal))) = selected.zip(nearest_object(world, assets, ray, selected)) else {
        return Ok(None);
    };
    let is_held = |shown: &Shown| shown.owner.is_some_and(|owner| world.is_within(owner, object));
    let mut points = Vec::new();
    for_each_shown(world, |shown| {
        if is_held(&shown) {
            let (mesh, corners) = (&assets.mesh(shown.drawable.mesh).mesh, shown.drawable.bounds.corners());
            let own = if points.len() < HULL_VERTICES { shown.positions(world, mesh) } else { corners[..].into() };
            points.extend(own.iter().map(|&point| shown.transform.0.transform_point3(point)));
        }
    });
    let (Some(mut search), mut count) = (Search::new(&points, hit), 0) else { return Ok(None) };
    for_each_shown(world, |shown| {
        let (mesh, transform) = (&assets.mesh(shown.drawable.mesh).mesh, &shown.transform.0);
        if mesh.topology == Topology::Triangles && search.reaches(shown.drawable.bounds, transform) && !is_held(&shown)
        {
            count += mesh.indices.len() / 3;
            if count <= MAX_TRIANGLES {
                let positions = shown.positions(world, mesh);
                let triangles = mesh.indices.as_chunks().0.iter().map(|it| it.map(|index| positions[index as usize]));
                search.avoid(triangles, transform, shown.owner == goal);
            }
        }
    });
    for_each_map(world, assets, |triangles, it| search.avoid(triangles.iter().copied(), &it, goal.is_none()));
    if count > MAX_TRIANGLES {
        let cause = format!("{count} triangles lie around the drop; the limit is {MAX_TRIANGLES}");
        return Err(AssetError::new(&description.path, cause));
    }
    Ok(search.step().map(|step| (object, step)))
}

/// The timeline's drag: an arc to where the object will rest, in steps of a fixed length.
pub struct Glide {
    object: Owner,
    way: Vec3,
    start: f64,
    steps: u32,
    taken: u32,
}

impl Glide {
    pub fn start(
        description: &SceneDescription,
        world: &mut World,
        over: Vec3,
        start: f64,
        seconds: f32,
    ) -> std::result::Result<Option<Self>, AssetError> {
        world.update(start, &description.assets);
        let steps = (f64::from(seconds) * GLIDE_STEPS_PER_SECOND).round() as u32;
        let found = way_to_rest(description, world, (over, Vec3::NEG_Y))?;
        Ok(found.map(|(object, way)| Self { object, way, start, steps: steps + 1, taken: 0 }))
    }

    pub fn next_moment(&self) -> f64 {
        self.start + f64::from(self.taken) / GLIDE_STEPS_PER_SECOND
    }

    /// `None` once it has arrived.
    pub fn step(self, world: &mut World) -> Option<Self> {
        if self.taken + 1 == self.steps {
            self.land(world);
            return None;
        }
        world.shift(self.object, self.after(self.taken + 1) - self.after(self.taken), self.next_moment());
        Some(Self { taken: self.taken + 1, ..self })
    }

    /// Goes the rest of the way at once.
    pub fn land(self, world: &mut World) {
        world.shift(self.object, self.way - self.after(self.taken), self.next_moment());
        world.set_down();
    }

    fn after(&self, steps: u32) -> Vec3 {
        let share = steps as f32 / self.steps as f32;
        let eased = share * share * (3.0 - 2.0 * share);
        self.way * eased + Vec3::Y * self.way.length() * GLIDE_ARC * 4.0 * share * (1.0 - share)
    }
}
