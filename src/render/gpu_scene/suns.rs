//! The suns of the environment's panorama, as directional lights.

use std::sync::Arc;

use glam::{Affine3A, Quat};

use super::lights::Placed;
use crate::asset::{Environment, Light, LightKind, Sun, find_suns};
use crate::scene::{Lamp, facing};
use crate::settings::Settings;

pub struct PanoramaSuns {
    panorama: Arc<Environment>,
    pub suns: Vec<Sun>,
}

impl PanoramaSuns {
    /// Without shadows they would gain nothing, and stay in the panorama.
    pub(super) fn update(kept: Option<Self>, panorama: Option<&Arc<Environment>>, settings: &Settings) -> Option<Self> {
        let panorama = panorama.filter(|_| settings.has_raster_shadows())?;
        let kept = kept.filter(|kept| Arc::ptr_eq(&kept.panorama, panorama));
        kept.or_else(|| Some(Self { panorama: panorama.clone(), suns: find_suns(panorama) }))
    }

    pub(super) fn lamps(&self, settings: &Settings) -> impl Iterator<Item = Placed> {
        let turn = Quat::from_rotation_y(settings.environment_rotation.to_radians());
        self.suns.iter().filter(|_| settings.environment_intensity > 0.0).map(move |sun| {
            let intensity = sun.lux * settings.environment_intensity;
            let light = Light { kind: LightKind::Directional, intensity, range: None };
            let lamp = Lamp { casts_shadow: true, size: sun.degrees, ..Lamp::new(light) };
            Placed { entity: None, lamp, transform: Affine3A::from_quat(facing(turn * -sun.direction)) }
        })
    }
}
