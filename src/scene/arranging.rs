//! Moves, hides, adds and removes objects while the scene runs.

use glam::{Affine3A, Vec3};

use super::Scene;
use super::file::degrees_of;
use super::parts::{Address, Adjustment, Drawable, Lamp, LampName, Prefab, WorldTransform, studio, unique_number};
use super::saving::vector;
use super::world::{Arrival, Placed};
use crate::asset::{Aabb, Transform};
use crate::error::{Error, Result};

/// A smaller factor would flatten an object for good.
const LEAST_STRETCH: f32 = 1e-6;

impl Scene {
    pub(crate) fn placed(&mut self, address: Address) -> Option<Placed> {
        self.world.placed(&self.description, address)
    }

    /// Gives it this transform in its parent. What is as it was stays so to the bit.
    pub(crate) fn place(&mut self, address: Address, wanted: Transform) {
        self.take_over_picking();
        let Some((Placed { transform: now, .. }, prefab)) =
            self.placed(address).zip(self.description.prefab(address.entity))
        else {
            return;
        };
        let model = address.node.zip(prefab.body.as_ref()).map(|(node, body)| (body, node as usize));
        let own = model.map_or(prefab.transform, |(body, node)| body.model.nodes[node].transform);
        let (of_file, mut new) = (prefab.adjustment(address), self.own_adjustment(address));
        if wanted.translation != now.translation {
            let above = model.map_or(Affine3A::IDENTITY, |(body, node)| body.above(node));
            new.by = above.transform_vector3(wanted.translation - own.translation) - of_file.by;
        }
        if wanted.rotation != now.rotation {
            new.turn = ((own.rotation * of_file.turn).inverse() * wanted.rotation).normalize();
        }
        if wanted.scale != now.scale {
            let stretch = wanted.scale / (own.scale * of_file.stretch);
            new.stretch = stretch.map(|it| if it.is_finite() { it.abs().max(LEAST_STRETCH).copysign(it) } else { 1.0 });
        }
        if new.by.is_finite() && new.turn.is_finite() {
            self.adjust(address, new);
        }
    }

    /// By itself, whatever holds it.
    pub(crate) fn is_hidden(&self, address: Address) -> bool {
        self.description.prefab(address.entity).is_some_and(|prefab| self.world.is_hidden(prefab, address))
    }

    pub(crate) fn hide(&mut self, address: Address, is_hidden: bool) {
        self.take_over_picking();
        let own = self.own_adjustment(address);
        let flips_visibility = own.flips_visibility != (is_hidden != self.is_hidden(address));
        self.adjust(address, Adjustment { flips_visibility, ..own });
    }

    pub(crate) fn isolated(&self) -> Option<Address> {
        self.world.isolated()
    }

    /// Draws only that, in the scene's light. It is a way of looking, and is not saved.
    pub(crate) fn isolate(&mut self, address: Option<Address>) {
        self.take_over_picking();
        self.world.isolate(address);
    }

    /// Of what the selection draws, or else its origin.
    pub(crate) fn selection_bounds(&mut self) -> Option<Aabb> {
        let origin = self.placed(self.selected()?)?.own.translation;
        let drawables = self.world.ecs.view::<(&Drawable, &WorldTransform)>();
        let boxes = self.world.selected().iter().filter_map(|&entity| drawables.get(entity));
        let bounds = boxes.map(|(drawable, transform)| drawable.bounds.transformed(&transform.0)).reduce(Aabb::union);
        Some(bounds.unwrap_or(Aabb::around([origin.into()])))
    }

    /// `text` is an entity as a scene file has it. After an error, the scene is as it was.
    pub(crate) fn add_entity(&mut self, text: &str) -> Result<Address> {
        let prefab = self.description.build_entity(text).map_err(Error::usage)?;
        self.take_over_picking();
        self.hold_extent();
        self.world.drop_sun();
        let spawned = self.world.spawn(&self.description, &prefab, Arrival::default());
        self.must_restart |= spawned.is_err();
        spawned?;
        let address = Address { entity: prefab.number, ..Address::default() };
        self.work.added.insert(prefab.number, text.into());
        self.description
            .prefabs
            .insert(self.description.prefabs.partition_point(|it| it.number < prefab.number), prefab);
        self.work.id = unique_number();
        Ok(address)
    }

    /// Whether it was added, or is a light of the scene file's.
    pub(crate) fn can_remove(&self, address: Address) -> bool {
        let is_light = Prefab::numbered(&self.description.prefabs, address.entity).is_some_and(|it| it.lamp.is_some());
        address.node.is_none() && (is_light || self.work.added.contains_key(&address.entity))
    }

    /// An entity that was added goes whole. One of the scene file's loses its light.
    pub(crate) fn remove_entity(&mut self, address: Address) -> Result<()> {
        if !self.can_remove(address) {
            return Err(Error::usage(
                "only added entities and a scene file's lights can be removed; others can be hidden",
            ));
        }
        let mut work = self.work();
        match work.added.remove(&address.entity) {
            Some(_) => work.adjustments.retain(|own, _| own.entity != address.entity),
            None => drop(work.removed_lights.insert(address.entity)),
        }
        self.select(self.selected().filter(|it| it.entity != address.entity));
        self.restore(&work);
        self.work.id = unique_number();
        Ok(())
    }

    /// The text of an entity that shines as the studio's sun does, if that shines.
    pub(crate) fn sun_as_entity(&self) -> Option<String> {
        let (WorldTransform(transform), Lamp { light, size, .. }, LampName(name)) = studio::sun();
        let (bounds, rotation) = (self.world.frame_of_interest, transform.to_scale_rotation_translation().1);
        let position = bounds.center() + rotation * Vec3::Z * bounds.half_size().length();
        let [position, rotation, color] =
            [position, degrees_of(rotation), light.intensity / studio::SUN_LUX].map(vector);
        let light = format!("Directional(color: {color}, lux: {}, angle: {size})", studio::SUN_LUX);
        let text = format!("(name: {name:?}, position: {position}, rotation: {rotation}, light: {light})");
        self.world.has_studio_sun().then_some(text)
    }

    /// Replaces what the user has done to it.
    pub(super) fn adjust(&mut self, address: Address, adjustment: Adjustment) {
        if adjustment == self.own_adjustment(address) {
            return;
        }
        self.hold_extent();
        self.must_restart |= !self.world.adjust(&self.description, address, adjustment);
        if address.arrival == 0 {
            self.description.adjustments.insert(address, adjustment);
        }
        self.work.id = unique_number();
    }

    fn own_adjustment(&self, address: Address) -> Adjustment {
        self.world.objects.adjustments.get(&address).copied().unwrap_or_default()
    }
}
