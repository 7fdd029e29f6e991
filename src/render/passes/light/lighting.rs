//! What `shade()` and `medium()` read in one view, beside the scene's lights.

use crate::graph::Image;
use crate::render::passes::shadow::{Shading, ShadowLookup};
use crate::render::shaders::{AmbientInputs, ClusterInputs, MediumInputs};

pub struct Lighting {
    /// For the surfaces in the G-buffer, which are all that masks and ambient occlusion describe.
    pub on_opaque: Shading,
    /// For transparent surfaces, particles and fog.
    pub anywhere: Shading,
    pub clusters: ClusterInputs,
    pub ambient: AmbientInputs,
    pub medium: MediumInputs,
    /// Drawn for virtual maps.
    pub shadow_tiles: u32,
}

impl Lighting {
    pub fn new(
        clusters: ClusterInputs,
        ShadowLookup { mut on_opaque, anywhere, tiles }: ShadowLookup,
        ssao: Option<Image>,
        ambient: AmbientInputs,
        medium: MediumInputs,
    ) -> Self {
        if let Some(ssao) = ssao {
            (on_opaque.screen.has_ssao, on_opaque.screen.ssao) = (true, ssao);
        }
        Self { on_opaque, anywhere, clusters, ambient, medium, shadow_tiles: tiles }
    }
}
