//! What makes a bare model look good: a ground, a sun, and a sky to match its own lights.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::assets::Assets;
use super::camera;
use super::components::{Lamp, LampName, WorldTransform};
use super::prefab::Body;
use crate::asset::checked::{Count, Positive};
use crate::asset::generate::Shape;
use crate::asset::style::Style;
use crate::asset::{Aabb, AlphaMode, Light, LightKind, Material, Model};
use crate::settings::Assignment;

/// The sun that the sky's brightness is made for.
pub const SUN_LUX: f32 = 3.0;

/// Across the real one.
const SUN_DEGREES: f32 = 0.53;

/// From the fitted camera's left, so that shadows fall where it sees them.
pub const TO_SUN: Vec3 = Vec3::new(-0.52, 0.68, 0.52);

/// The sky has the same below its horizon, so the two meet without a seam.
pub const GROUND_ALBEDO: Vec3 = Vec3::new(0.52, 0.46, 0.38);

/// In radii of the scene.
pub const GROUND_RADIUS: f32 = 400.0;
const GROUND_GAP: f32 = 0.001;

pub fn settings_for(body: &Body, extent: Aabb, has_floor: bool, is_room: bool) -> Vec<Assignment> {
    let mut settings = vec![("ground", (!has_floor && !is_room).to_string()), ("sun", "true".to_owned())];
    settings.extend((is_room || !body.lamps.is_empty()).then(|| ("exposure", "auto".to_owned())));
    if let Some((node, brightest)) = body.lamps.first() {
        let intensity = (brightest.lux_at(extent, &body.rest[*node]) / SUN_LUX).clamp(1e-6, 1e9);
        settings.push(("environment.intensity", intensity.to_string()));
        // A model's own key light may well be level, which is no reason for a sunset.
        settings.push(("sky.follows_sun", "false".to_owned()));
    }
    settings.iter().filter_map(|(key, value)| Assignment::new(key, value).ok()).collect()
}

/// Whether it has a lamp, or something that glows or lets light in.
pub fn may_be_lit(body: &Body, assets: &Assets) -> bool {
    let brings_light = |it: &Material| {
        it.emissive.max_element() > 0.0 || it.unlit || it.transmission > 0.0 || it.alpha_mode != AlphaMode::Opaque
    };
    !body.lamps.is_empty() || body.parts.iter().any(|part| brings_light(&assets.materials[part.material.0 as usize]))
}

/// For a room whose true picture is black.
pub fn ambient_light_indoors() -> impl Iterator<Item = Assignment> {
    let settings = [("gi", "off"), ("reflections", "screen"), ("ssao.enabled", "true")];
    settings.into_iter().filter_map(|(key, value)| Assignment::new(key, value).ok())
}

pub fn sun() -> (WorldTransform, Lamp, LampName) {
    let light = Light { kind: LightKind::Directional, intensity: Vec3::new(1.0, 0.93, 0.82) * SUN_LUX, range: None };
    let lamp = Lamp { casts_shadow: true, size: SUN_DEGREES, ..Lamp::new(light) };
    (WorldTransform(Affine3A::from_quat(camera::facing(-TO_SUN))), lamp, LampName("sun".into()))
}

/// A disc of radius 1.
pub fn ground(assets: &mut Assets) -> Body {
    let mesh = Shape::Disc { radius: Positive(1.0), segments: Count(16) }.mesh();
    let base_color = GROUND_ALBEDO.extend(1.0);
    let style = Style { is_ground: true, ..Style::default() };
    let material = Material { name: "ground".into(), base_color, metallic: 0.0, style, ..Material::default() };
    Body { casts_shadow: false, ..Body::new(Arc::new(Model::of(Arc::new(mesh), Arc::new(material))), assets) }
}

/// Just under `bounds`, so that a model's own floor does not fight with it.
pub fn ground_transform(bounds: Aabb) -> Affine3A {
    let radius = bounds.half_size().length();
    let center = bounds.center().with_y(bounds.min.y - GROUND_GAP * radius);
    Affine3A::from_translation(center) * Affine3A::from_scale(Vec3::splat(GROUND_RADIUS * radius))
}
