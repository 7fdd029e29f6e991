//! The one pass that every image goes through. `composite.frag` has the order of its effects.

use ash::vk::Format;
use glam::{UVec2, Vec3};

use super::dof::Defocused;
use super::exposure::Adapted;
use super::screen::ScreenEffects;
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::rendered::Rendered;
use crate::render::shaders::{self, Screen};
use crate::settings::{AntiAliasing, Background, BloomMode, ToneCurve};

/// It holds sRGB values, which the shader encodes itself so as to dither them.
const OUTPUT_FORMAT: Format = Format::R8G8B8A8_UNORM;

pub struct Effects<'a> {
    pub depth: &'a Image,
    pub matte: Option<&'a Image>,
    /// Takes the light's place in the picture, but not in the radiance.
    pub resolved: Option<Image>,
    pub defocused: Option<Defocused>,
    pub adapted: Option<Adapted>,
    pub bloom: Option<Image>,
    pub screen: ScreenEffects,
}

#[derive(Clone)]
pub struct Compositor {
    shader: shaders::Composite,
    size: UVec2,
    resolved: Option<Image>,
    /// Light that is stored as sRGB, and that needs nothing done to it, is the image already.
    finished: Option<Image>,
}

impl Compositor {
    /// Shows `hdr` as it is.
    pub fn plain(frame: &Frame, hdr: &Image) -> Self {
        let (unused, supersample) = (frame.placeholders, frame.settings.supersample);
        let shader = shaders::Composite {
            hdr: hdr.bilinear(),
            eye: unused.buffer.clone(),
            bloom: unused.texture.nearest(),
            dazzled: unused.texture.nearest(),
            depths: unused.texture.nearest(),
            behind: unused.texture.nearest(),
            in_front: unused.texture.nearest(),
            lens: unused.buffer.clone(),
            screen: unused.buffer.clone(),
            smooth_noise: unused.volume.nearest(),
            white_noise: unused.volume.nearest(),
            matte: unused.texture.nearest(),
            has_matte: false,
            is_transparent: false,
            shows_alpha: false,
            background: Vec3::ZERO,
            curve: ToneCurve::None as u32,
            supersample,
            is_metered: false,
            is_dithered: false,
            stays_linear: false,
            bloom_mode: BloomMode::Off as u32,
            has_dof: false,
            has_dazzle: false,
            has_haze: false,
            has_tv: false,
            has_tiles: false,
            holds_data: frame.settings.view.holds_data(),
            bloom_strength: 0.0,
            bloom_threshold: 0.0,
            dazzle: 0.0,
        };
        Self { shader, size: hdr.size() / supersample, resolved: None, finished: None }
    }

    pub fn with_effects(graph: &mut Graph, frame: &Frame, hdr: &Image, effects: Effects) -> Result<Self> {
        let (Self { mut shader, size, .. }, settings) = (Self::plain(frame, hdr), frame.settings);
        let Effects { depth, matte, resolved, defocused, adapted, bloom, screen: ScreenEffects { numbers, noise } } =
            effects;
        (shader.curve, shader.is_dithered) = (settings.tonemap as u32, settings.output_dither);
        (shader.has_haze, shader.has_tiles) = (!frame.scene.now.hazes.is_empty(), numbers.tile_size > 1);
        (shader.screen, shader.depths) =
            (graph.stream(&[Screen { size: size.as_vec2(), ..numbers }])?, depth.nearest());
        if let Some([smooth, white]) = noise {
            (shader.has_tv, shader.smooth_noise, shader.white_noise) = (true, smooth, white);
        }
        if let Some(matte) = matte {
            (shader.has_matte, shader.matte) = (true, matte.bilinear());
            match settings.background {
                Background::Color(color) => shader.background = color,
                _ => shader.is_transparent = true,
            }
        }
        if let Some(defocused) = defocused {
            shader = with_lens(shader, defocused);
        }
        if let Some(Adapted { eye, dazzled }) = adapted {
            (shader.is_metered, shader.eye) = (true, eye);
            if let Some(dazzled) = dazzled {
                (shader.has_dazzle, shader.dazzled, shader.dazzle) =
                    (true, dazzled.bilinear(), settings.exposure_dazzle);
            }
        }
        if let Some(bloom) = bloom {
            (shader.bloom_mode, shader.bloom) = (settings.bloom_mode as u32, bloom.bilinear());
            (shader.bloom_strength, shader.bloom_threshold) = (settings.bloom_strength, settings.bloom_threshold);
        }
        let shaders::Composite { is_metered, is_dithered, has_dof, has_haze, has_tv, has_tiles, .. } = shader;
        let has_effects = is_metered || is_dithered || has_dof || has_haze || has_tv || has_tiles || matte.is_some();
        let is_resolved = settings.supersample == 1 && settings.aa == AntiAliasing::Off;
        let is_untouched = settings.tonemap == ToneCurve::None && settings.bloom_mode == BloomMode::Off && !has_effects;
        Ok(Self { shader, size, resolved, finished: hdr.raw_view().filter(|_| is_resolved && is_untouched) })
    }

    /// Tone-mapped and encoded. Without a background, it is over black.
    pub fn image(&self, graph: &mut Graph) -> Result<Image> {
        if let Some(finished) = &self.finished {
            return Ok(finished.clone());
        }
        self.draw(graph, false)
    }

    /// That of `image`, as grey. `None` if the picture is opaque.
    pub fn alpha(&self, graph: &mut Graph) -> Result<Option<Image>> {
        self.shader.is_transparent.then(|| self.draw(graph, true)).transpose()
    }

    fn draw(&self, graph: &mut Graph, shows_alpha: bool) -> Result<Image> {
        let image = graph.image("developed", ImageDesc::target(self.size, OUTPUT_FORMAT))?;
        let hdr = self.resolved.as_ref().map_or_else(|| self.shader.hdr.clone(), Image::bilinear);
        graph
            .fullscreen("develop", shaders::Composite { hdr, shows_alpha, ..self.shader.clone() }, &image)
            .map(|()| image)
    }

    /// What an `.exr` holds.
    pub fn linear(&self, graph: &mut Graph) -> Result<Image> {
        let linear = graph.image("linear", ImageDesc::target(self.size, Format::R32G32B32A32_SFLOAT))?;
        let shader = shaders::Composite { stays_linear: true, ..self.shader.clone() };
        graph.fullscreen("develop.linear", shader, &linear).map(|()| linear)
    }
}

/// A sub-frame's light with depth of field alone.
pub fn defocus(graph: &mut Graph, frame: &Frame, rendered: &Rendered, defocused: Defocused) -> Result<Image> {
    let shader = with_lens(Compositor::plain(frame, &rendered.hdr).shader, defocused);
    let shader = shaders::Composite { depths: rendered.depth.nearest(), supersample: 1, stays_linear: true, ..shader };
    let image = graph.image("dof.light", ImageDesc::target(rendered.hdr.size(), HDR_FORMAT))?;
    graph.fullscreen("dof.gather", shader, &image).map(|()| image)
}

fn with_lens(shader: shaders::Composite, Defocused { lens, behind, in_front }: Defocused) -> shaders::Composite {
    shaders::Composite { has_dof: true, lens, behind: behind.bilinear(), in_front: in_front.bilinear(), ..shader }
}
