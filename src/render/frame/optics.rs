//! From a frame's light to its picture, for both renderers.

use glam::UVec2;

use crate::graph::{Graph, Image, Result};
use crate::render::context::Frame;
use crate::render::passes::noise::NoiseVolumes;
use crate::render::passes::post::{self, Compositor, Defocused, DepthOfField, Effects, Eye, Metered};
use crate::render::passes::rendered::Rendered;
use crate::render::view::{View, White};
use crate::settings::Exposure;

/// Each renderer has its own, since `view=error` runs both.
#[derive(Default)]
pub struct Optics {
    pub eye: Eye,
    pub depth_of_field: DepthOfField,
}

/// A view's light, with what has been worked out for it already.
pub struct Exposed {
    pub rendered: Rendered,
    pub metered: Option<Metered>,
    pub defocused: Option<Defocused>,
    /// For the picture, where that is not the tone-mapped light.
    pub resolved: Option<Image>,
}

/// A view after all of its effects.
pub struct Shown {
    pub rendered: Rendered,
    pub compositor: Compositor,
    pub image: Image,
    pub alpha: Option<Image>,
}

impl Optics {
    /// Prepares the effects, which the composite pass applies in this order too.
    pub fn post_process(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        noise: &mut NoiseVolumes,
        Exposed { mut rendered, metered, mut defocused, mut resolved }: Exposed,
    ) -> Result<Shown> {
        let metered = if metered.is_some() { metered } else { self.eye.meter(graph, frame, &rendered.hdr)? };
        if !frame.scene.now.effects.is_empty() {
            if let Some(defocused) = defocused.take() {
                rendered.hdr = post::defocus(graph, frame, &rendered, defocused)?;
            }
            let guides = post::Guides::draw(graph, frame)?;
            let mut apply = |name, light| post::user_effects(graph, frame, name, light, &guides, metered.as_ref());
            resolved = resolved.map(|light| apply("effect.resolved", light)).transpose()?;
            rendered.hdr = apply("effect", rendered.hdr)?;
        }
        let adapted = metered.map(|metered| metered.adapt(graph, frame, &rendered.hdr)).transpose()?;
        let bloom = post::bloom(graph, frame, &rendered, adapted.as_ref())?;
        let screen = post::screen(graph, frame, noise)?;
        let effects = Effects {
            depth: &rendered.depth,
            matte: rendered.matte.as_ref(),
            resolved,
            defocused,
            adapted,
            bloom,
            screen,
        };
        let compositor = Compositor::with_effects(graph, frame, &rendered.hdr, effects)?;
        Shown::new(graph, frame, compositor, rendered)
    }
}

impl Shown {
    pub fn new(graph: &mut Graph, frame: &Frame, compositor: Compositor, rendered: Rendered) -> Result<Self> {
        let image = compositor.image(graph)?;
        post::outline(graph, frame, &image)?;
        let image = post::fxaa(graph, frame.settings, image)?;
        let image = post::vignette(graph, frame.settings, image)?;
        let alpha = graph.scoped("alpha", |graph| {
            compositor.alpha(graph)?.map(|alpha| post::fxaa(graph, frame.settings, alpha)).transpose()
        })?;
        Ok(Self { rendered, compositor, image, alpha })
    }
}

/// Unlit colours have to know the exposure, so if there are any, a small view without them is metered first.
pub fn metering_view(graph: &mut Graph, frame: &Frame, height: u32) -> Result<Option<View>> {
    let Frame { scene, settings, view, .. } = *frame;
    let size = (view.size * height.min(view.size.y) / view.size.y).max(UVec2::ONE);
    (settings.exposure == Exposure::Auto && scene.has_unlit())
        .then(|| View::new(graph, scene, settings, view.camera, size, White::WhileMetering))
        .transpose()
}
