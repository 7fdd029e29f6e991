//! Automatic exposure. The metered value never leaves the GPU.

use super::easing::Eased;
use super::pyramid::{self, Pyramid};
use crate::graph::{Buffer, Graph, Image, Result};
use crate::render::context::Frame;
use crate::render::shaders::{self, Adaptation};
use crate::render::view::White;
use crate::settings::Exposure;

/// The finest and the widest blur of a dazzled eye, as shares of the image's height.
const DAZZLE_RADII: [f32; 2] = [0.004, 0.016];

#[derive(Default)]
pub struct Eye(Eased);

/// An `Adaptation`.
#[derive(Clone)]
pub struct Metered(Buffer);

impl Metered {
    pub fn adaptation(&self) -> &Buffer {
        &self.0
    }
    pub fn white(&self) -> White {
        let word = std::mem::offset_of!(Adaptation, white) / 4;
        White::Metered(self.0.slice::<f32>(word..word + 1))
    }

    pub fn adapt(self, graph: &mut Graph, frame: &Frame, hdr: &Image) -> Result<Adapted> {
        let blur = Pyramid { name: "dazzle", radii: DAZZLE_RADII, threshold: 0.0, tames_fireflies: false, eye: None };
        let dazzled = (frame.settings.exposure_dazzle > 0.0).then(|| pyramid::blur(graph, frame, hdr, &blur));
        Ok(Adapted { eye: self.0, dazzled: dazzled.transpose()? })
    }
}

pub struct Adapted {
    /// An `Adaptation`.
    pub eye: Buffer,
    pub dazzled: Option<Image>,
}

impl Eye {
    /// Writes the latest exposure into a buffer of one float; 1 unless that is metered, and has been.
    pub fn write_exposure(&self, graph: &mut Graph, frame: &Frame, name: &str, to: &Buffer) -> Result<()> {
        let word = std::mem::offset_of!(Adaptation, exposure) / 4;
        match self.0.latest().filter(|_| frame.settings.exposure == Exposure::Auto) {
            Some(eye) => graph.copy(name, &eye.slice::<f32>(word..word + 1), to),
            None => graph.fill(name, to, 1f32.to_bits()),
        }
    }

    /// `None` for a fixed exposure, which is in the stored values already.
    pub fn meter(&mut self, graph: &mut Graph, frame: &Frame, hdr: &Image) -> Result<Option<Metered>> {
        let settings = frame.settings;
        if settings.exposure != Exposure::Auto {
            return Ok(None);
        }
        let (eye, kept) = self.0.step::<Adaptation>(graph, frame, "exposure", settings.exposure_seconds)?;
        let shader = shaders::Meter {
            hdr: hdr.bilinear(),
            eye: eye.clone(),
            kept,
            radiance_scale: frame.view.radiance_scale,
            compensation: settings.exposure_compensation,
        };
        graph.compute("meter", shader, [1, 1, 1]).map(|()| Some(Metered(eye)))
    }
}
