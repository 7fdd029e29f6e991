//! Carries what clips do to lights, lenses and materials into the world and its assets.

use std::collections::HashSet;
use std::sync::Arc;

use super::World;
use crate::asset::pointer::Target;
use crate::asset::{Lens, Light, Material};
use crate::scene::parts::{Assets, Attached, Lamp, LampTint, OwnCamera};

impl World {
    pub(super) fn animate_optics(&mut self) {
        for (&Attached { rig, node, .. }, lamp, tint) in self.ecs.query_mut::<(&Attached, &mut Lamp, &LampTint)>() {
            let rig = &self.actors[rig].rig;
            let Some(own) = rig.model.nodes[node].light else { continue };
            lamp.light = rig.numbers(Target::Light(node)).map_or(own, |numbers| Light::from_numbers(own.kind, numbers));
            lamp.light.intensity *= tint.0 * f32::from(!rig.is_hidden[node]);
        }
        for (&Attached { rig, node, .. }, camera) in self.ecs.query_mut::<(&Attached, &mut OwnCamera)>() {
            let (rig, is_perspective) = (&self.actors[rig].rig, matches!(camera.lens, Lens::Perspective { .. }));
            let moved = rig.numbers(Target::Lens(node)).and_then(|numbers| Lens::from_numbers(is_perspective, numbers));
            let at_rest = &rig.model.nodes[node];
            (camera.lens, camera.aspect) = moved.unwrap_or((at_rest.lens.unwrap_or(camera.lens), at_rest.aspect));
        }
    }

    pub fn animates_materials(&self) -> bool {
        self.actors.iter().any(|actor| !actor.materials.is_empty())
    }

    /// Copies of a model share its materials, which follow the first of them.
    pub(in crate::scene) fn animate_materials(&self, assets: &mut Assets) {
        let mut done = HashSet::new();
        for actor in &self.actors {
            for &(id, number, part) in actor.materials.iter().filter(|it| done.insert(**it)) {
                let numbers = actor.rig.numbers(Target::Material(number, part)).expect("a clip points at it");
                let mut material = Material::clone(&assets.materials[id.0 as usize]);
                if part.set(&mut material, numbers) {
                    assets.materials[id.0 as usize] = Arc::new(material);
                }
            }
        }
    }
}
