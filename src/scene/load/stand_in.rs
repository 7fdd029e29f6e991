//! Fits the user's model into the place of a scene's subject.

use glam::{Affine3A, Quat, Vec3};

use crate::asset::Aabb;
use crate::scene::file;

/// From the model's space to the subject's. The model keeps its proportions and stays upright, however the subject's
/// own shape was stretched or tipped over.
pub fn transform(model: Aabb, subject: Aabb, entity: &file::Entity) -> Affine3A {
    let upright = Quat::from_rotation_y(entity.rotation.0.y.to_radians());
    let distortion = Affine3A::from_quat(upright.inverse() * entity.turn()) * Affine3A::from_scale(entity.stretch());
    let fitted = distortion.inverse() * fit(model, subject.transformed(&distortion));
    if fitted.is_finite() { fitted } else { Affine3A::IDENTITY }
}

/// Gives `extent` the longest side of `place`, and stands it on the middle of that box's floor.
fn fit(extent: Aabb, place: Aabb) -> Affine3A {
    let scale = place.half_size().max_element() / extent.half_size().max_element();
    if extent.is_empty() || !scale.is_normal() {
        return Affine3A::IDENTITY;
    }
    let foot = |bounds: Aabb| bounds.center().with_y(bounds.min.y);
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::IDENTITY, foot(place) - foot(extent) * scale)
}
