//! From stored light to the picture.

use ash::vk::Format;

use crate::graph::{Buffer, Graph, Image, ImageDesc, Result};
use crate::render::frame::Frame;
use crate::render::shaders;
use crate::settings::{Exposure, Settings, ToneCurve, ViewMode};

/// It holds sRGB values, which the shaders encode themselves so as to dither them.
const PICTURE_FORMAT: Format = Format::R8G8B8A8_UNORM;

/// Light, and the exposure that it still needs.
#[derive(Clone)]
pub struct Exposed {
    hdr: Image,
    exposure: Buffer,
    is_metered: bool,
    supersample: u32,
}

impl Exposed {
    fn develop(&self, curve: ToneCurve, is_dithered: bool, stays_linear: bool) -> shaders::Develop {
        let Self { hdr, exposure, is_metered, supersample } = self.clone();
        shaders::Develop {
            hdr: hdr.nearest(),
            exposure,
            is_metered,
            supersample,
            curve: curve as u32,
            is_dithered,
            stays_linear,
        }
    }

    fn target(&self, format: Format) -> ImageDesc {
        ImageDesc::target(self.hdr.size() / self.supersample, format)
    }
}

/// Meters the light if exposure is `auto`. A fixed exposure is in the stored values already.
pub fn expose(graph: &mut Graph, frame: &Frame, hdr: Image) -> Result<Exposed> {
    let settings = frame.settings;
    let is_metered = settings.exposure == Exposure::Auto && settings.view == ViewMode::Final;
    let mut exposure = frame.placeholders.buffer.clone();
    if is_metered {
        exposure = graph.buffer::<f32>("exposure", 1)?;
        graph.compute("meter", shaders::Meter { hdr: hdr.bilinear(), exposure: exposure.clone() }, [1, 1, 1])?;
    }
    Ok(Exposed { hdr, exposure, is_metered, supersample: settings.supersample })
}

/// Tone-maps and encodes.
pub fn develop(graph: &mut Graph, settings: &Settings, exposed: &Exposed) -> Result<Image> {
    let picture = graph.image("developed", exposed.target(PICTURE_FORMAT))?;
    let shader = match settings.view {
        ViewMode::Final => exposed.develop(settings.tonemap, settings.output_dither, false),
        _ => exposed.develop(ToneCurve::None, false, false),
    };
    graph.fullscreen("develop", shader, &picture).map(|()| picture)
}

/// What an `.exr` holds.
pub fn develop_linear(graph: &mut Graph, exposed: &Exposed) -> Result<Image> {
    let linear = graph.image("linear", exposed.target(Format::R32G32B32A32_SFLOAT))?;
    graph.fullscreen("develop.linear", exposed.develop(ToneCurve::None, false, true), &linear).map(|()| linear)
}

pub fn fxaa(graph: &mut Graph, picture: &Image) -> Result<Image> {
    let smoothed = graph.image("fxaa", picture.desc())?;
    graph.fullscreen("fxaa", shaders::Fxaa { picture: picture.bilinear() }, &smoothed).map(|()| smoothed)
}

pub fn present(graph: &mut Graph, picture: &Image, window: &Image) -> Result<()> {
    let surface_is_srgb =
        matches!(window.desc().format, Format::B8G8R8A8_SRGB | Format::R8G8B8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32);
    graph.fullscreen("present", shaders::Present { picture: picture.nearest(), surface_is_srgb }, window)
}
