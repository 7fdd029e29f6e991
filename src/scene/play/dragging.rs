//! Finds where the selected object comes to rest, and moves it there.

use glam::Vec3;

use crate::asset::{AssetError, Topology};
use crate::scene::description::SceneDescription;
use crate::scene::parts::Owner;
use crate::scene::world::{Search, Shown, World, for_each_map, for_each_shown, nearest_object};

/// Past so many vertices, the rest of an object counts as its meshes' boxes.
const HULL_VERTICES: usize = 500_000;

/// In the meshes around a drop.
const MAX_TRIANGLES: usize = 4_000_000;

const GLIDE_STEPS_PER_SECOND: f64 = 60.0;

/// How high the timeline lifts what it drags, as a share of the way.
const GLIDE_ARC: f32 = 0.3;

/// The selected object, and how far it has to go to rest where the ray ends.
pub fn way_to_rest(
    description: &SceneDescription,
    world: &World,
    ray: (Vec3, Vec3),
) -> Result<Option<(Owner, Vec3)>, AssetError> {
    let (assets, selected) = (&description.assets, world.objects.selection.as_ref().map(|selection| selection.object));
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
    ) -> Result<Option<Self>, AssetError> {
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
