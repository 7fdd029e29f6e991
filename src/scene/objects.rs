//! Finds and changes objects from Rust.

use super::Scene;
use super::building::{Entity, Object, Transform};
use super::parts::Address;
use crate::asset;
use crate::error::{Error, Result};
use crate::names::unknown_name;

/// In metres, as in a scene file.
const FARTHEST: f32 = 1e7;

impl Scene {
    /// The first entity with this name, or else the first such node of a model. It looks through all, so keep the result.
    pub fn find(&self, name: &str) -> Result<Object> {
        let prefabs = Vec::from_iter(self.description.prefabs.iter().flat_map(|prefab| prefab.family()));
        let whole = |entity| Address { entity, ..Address::default() };
        let entities = prefabs.iter().filter_map(|it| Some((it.name.as_deref()?, whole(it.number))));
        let nodes =
            prefabs.iter().filter_map(|it| Some((it.number, &it.body.as_ref()?.model))).flat_map(|(number, model)| {
                (0..).zip(&model.nodes).map(move |(index, node)| (&*node.name, whole(number).with_node(index)))
            });
        let all = entities.chain(nodes).filter(|(own, _)| !own.is_empty());
        let found = all.clone().find(|(own, _)| *own == name).map(|(_, address)| Object(address));
        found.ok_or_else(|| Error::usage(unknown_name("entity or node", name, all.map(|(own, _)| own))))
    }

    /// In its parent, without its motions and clips.
    pub fn transform(&mut self, Object(address): Object) -> Result<Transform> {
        let placed = self.placed(address).ok_or_else(|| Error::usage("the object is not in this scene"))?;
        let asset::Transform { translation, rotation, scale } = placed.transform;
        Ok(Transform { position: translation.into(), rotation: rotation.into(), scale: scale.into() })
    }

    /// Moves it and all that it holds. The next frame uploads only those.
    pub fn set_transform(&mut self, object: Object, transform: Transform) -> Result<()> {
        self.transform(object)?;
        let (translation, rotation, scale) =
            (transform.position.into(), transform.quaternion(), transform.scale.into());
        if !(transform.position.iter().chain(&transform.scale).all(|it| it.abs() <= FARTHEST) && rotation.is_finite()) {
            return Err(Error::usage(format!(
                "{transform:?} needs numbers within ±{FARTHEST}, and a rotation that is not 0"
            )));
        }
        self.place(object.0, asset::Transform { translation, rotation, scale });
        Ok(())
    }

    /// What is hidden gives no light and casts no shadow, and nor does what it holds.
    pub fn set_visible(&mut self, object: Object, is_visible: bool) -> Result<()> {
        self.transform(object).map(|_| self.hide(object.0, !is_visible))
    }

    /// It can name the scene's own meshes and materials. With a new one, the next frame uploads the whole scene again.
    pub fn add(&mut self, entity: Entity) -> Result<Object> {
        self.add_entity(&entity.text()).map(Object)
    }

    /// An entity that was added, or the light of any other. A simulation starts again.
    pub fn remove(&mut self, Object(address): Object) -> Result<()> {
        self.remove_entity(address)
    }
}
