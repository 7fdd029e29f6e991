//! What `shade()` and `medium()` read in one view, beside the scene's lights.

use crate::graph::Image;
use crate::render::passes::shadow::{Shading, ShadowLookup};
use crate::render::shaders::{AmbientInputs, ClusterInputs, IndirectInputs, MediumInputs};

#[derive(Clone)]
pub struct Lighting {
    /// For the surfaces in the G-buffer, which are all that masks and ambient occlusion describe.
    pub on_opaque: Shading,
    /// For transparent surfaces, particles and fog.
    pub anywhere: Shading,
    pub clusters: ClusterInputs,
    pub ambient: AmbientInputs,
    /// For the surfaces in the G-buffer, and for others.
    pub indirect_on_opaque: IndirectInputs,
    pub indirect_anywhere: IndirectInputs,
    pub medium: MediumInputs,
    /// Drawn for virtual maps.
    pub shadow_tiles: u32,
}

impl Lighting {
    pub fn new(
        clusters: ClusterInputs,
        ShadowLookup { mut on_opaque, anywhere, tiles }: ShadowLookup,
        ssao: Option<Image>,
        (ambient, indirect): (AmbientInputs, IndirectInputs),
        medium: MediumInputs,
    ) -> Self {
        if let Some(ssao) = ssao {
            (on_opaque.screen.has_ssao, on_opaque.screen.ssao) = (true, ssao);
        }
        let indirect_on_opaque = IndirectInputs { has_glass_rays: false, ..indirect.clone() };
        let indirect_anywhere = IndirectInputs {
            gather_stride: 0,
            has_diffuse_rays: false,
            has_glossy_rays: false,
            has_mirror_rays: false,
            ..indirect
        };
        Self {
            on_opaque,
            anywhere,
            clusters,
            ambient,
            indirect_on_opaque,
            indirect_anywhere,
            medium,
            shadow_tiles: tiles,
        }
    }
}
