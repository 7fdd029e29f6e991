//! What passes are given.

use super::gpu_scene::{GpuScene, RunKey};
use super::history::History;
use super::placeholders::Placeholders;
use super::shaders::MaterialInputs;
use super::shaders::material_glsl::OPAQUE_PART;
use super::view::View;
use super::warnings::Warnings;
use crate::settings::{Settings, ShadowTechnique, ViewMode};

/// What the passes of a view have in common. The view was made with these settings, and no others can be reached.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub scene: &'a GpuScene,
    pub settings: &'a Settings,
    pub placeholders: &'a Placeholders,
    pub view: &'a View,
    pub history: &'a History,
    pub warnings: &'a Warnings,
}

impl Frame<'_> {
    /// The views other than `final` show transparent surfaces too.
    pub fn is_in_gbuffer(&self, key: &RunKey) -> bool {
        let is_shown = self.settings.view != ViewMode::Final || self.scene.has_opaque_part(key);
        key.phase.is_opaque() || (key.phase.is_transparent() && is_shown)
    }

    /// As this view sees it.
    pub fn material(&self, key: &RunKey) -> MaterialInputs {
        let (settings, own) = (self.settings, self.scene.material(key));
        MaterialInputs {
            features: if settings.view == ViewMode::Final { own.features } else { own.features & !OPAQUE_PART },
            height_steps: if self.scene.has_relief(key) { settings.height_steps } else { 1 },
            fades_near_camera: settings.camera_fade > 0.0 && key.casts_shadow,
            has_levels: key.has_levels
                && (settings.shadows_technique != ShadowTechnique::Off || settings.gathers_rays()),
            filters_highlights: settings.aa_specular,
            mip_bias_quarters: self.view.mip_bias_quarters,
            ..own
        }
    }
}
