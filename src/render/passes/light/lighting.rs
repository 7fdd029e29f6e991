//! What `shade()` and `medium()` read in one view, beside the scene's lights.

use crate::graph::Image;
use crate::render::passes::shadow::ShadowLookup;
use crate::render::shaders::{AmbientInputs, MediumInputs, ScreenInputs, ShadowInputs};

pub struct Lighting {
    /// For the surfaces in the G-buffer, which are all that masks and ambient occlusion describe.
    pub on_opaque: Shading,
    /// For transparent surfaces, particles and fog.
    pub anywhere: Shading,
    pub ambient: AmbientInputs,
    pub medium: MediumInputs,
    /// Drawn for virtual maps.
    pub shadow_tiles: u32,
}

pub struct Shading {
    pub shadows: ShadowInputs,
    pub screen: ScreenInputs,
}

impl Lighting {
    pub fn new(
        clusters: ScreenInputs,
        shadows: ShadowLookup,
        ssao: Option<Image>,
        ambient: AmbientInputs,
        medium: MediumInputs,
    ) -> Self {
        let ShadowLookup { on_opaque, anywhere, masked, traced, baked, maps_add_to_mask, tiles } = shadows;
        let mut screen = ScreenInputs { maps_add_to_mask, ..clusters.clone() };
        if let Some(masked) = masked {
            (screen.masked_lights, screen.mask) = masked;
        }
        if let Some(traced) = traced {
            (screen.is_traced, (screen.masked_lights, screen.traced)) = (true, traced);
        }
        if let Some(baked) = baked {
            (screen.baked_lights, screen.baked) = baked;
        }
        if let Some(ssao) = ssao {
            (screen.has_ssao, screen.ssao) = (true, ssao);
        }
        let (on_opaque, anywhere) =
            (Shading { shadows: on_opaque, screen }, Shading { shadows: anywhere, screen: clusters });
        Self { on_opaque, anywhere, ambient, medium, shadow_tiles: tiles }
    }
}
