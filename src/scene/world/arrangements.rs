//! How a scene's meshes lie to each other as they come into the world, for levels of detail to respect.

use std::collections::HashMap;

use super::World;
use super::state::Arrival;
use crate::asset::detail::Placed;
use crate::asset::{Clip, Model, Property, Topology};
use crate::scene::description::SceneDescription;
use crate::scene::parts::{Assets, Drawable, WorldTransform};

/// A scene with more is made of copies. Of the rest, the first few with each mesh and material stand for all.
const ALL_COUNT_UP_TO: u32 = 20_000;
const FIRST_COPIES: u32 = 16;
/// At its very end a clip starts again.
const CLIP_SHARES: [f32; 4] = [0.25, 0.5, 0.75, 0.9999];

/// That of `start`, the world as it is set up, and that of each thing that an action spawns.
pub fn of(description: &SceneDescription, start: &World) -> Vec<Vec<Placed>> {
    let spawned = description.actions.iter().filter_map(|action| {
        let mut world = World::empty(description);
        world.spawn(description, action.effect.prefab()?, Arrival::default()).ok()?;
        world.update(0.0, &description.assets);
        Some(on(&world, &description.assets))
    });
    spawned.chain([on(start, &description.assets)]).chain(animated(description, start)).collect()
}

/// Through the clips that bring rigid parts into place, as one that slides a label on or lets it grow.
fn animated(description: &SceneDescription, start: &World) -> Vec<Vec<Placed>> {
    let seconds = start.clips().filter(|(model, clip)| moves_parts(model, clip)).map(|(_, clip)| clip.duration);
    let Some(seconds) = seconds.reduce(f32::max).filter(|_| start.slots < ALL_COUNT_UP_TO) else { return Vec::new() };
    let Ok(mut world) = World::new(description) else { return Vec::new() };
    let at = |share: f32| {
        world.update((share * seconds).into(), &description.assets);
        on(&world, &description.assets)
    };
    CLIP_SHARES.map(at).into()
}

fn moves_parts(model: &Model, clip: &Clip) -> bool {
    model.skins.is_empty() && clip.channels.iter().any(|channel| channel.property != Property::MorphWeights)
}

fn on(world: &World, assets: &Assets) -> Vec<Placed> {
    let (mut copies, mut placed) = (HashMap::<_, u32>::new(), Vec::new());
    for (drawable, transform) in &mut world.ecs.query::<(&Drawable, &WorldTransform)>() {
        let seen = copies.entry((drawable.mesh.0, drawable.material.0)).or_default();
        *seen += 1;
        let is_surface = !drawable.is_decal && assets.mesh(drawable.mesh).mesh.topology == Topology::Triangles;
        if is_surface && (drawable.slot < ALL_COUNT_UP_TO || *seen <= FIRST_COPIES) {
            let (material, mesh) = (drawable.material.0, drawable.mesh.0 as usize);
            let double_sided = assets.materials[material as usize].double_sided;
            placed.push(Placed { mesh, material, transform: transform.0, double_sided });
        }
    }
    placed
}
