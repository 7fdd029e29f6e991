//! Two small volumes of noise that repeat, made at their first use.

use ash::vk::Format;
use glam::UVec2;

use crate::graph::{Graph, ImageDesc, Result, Sampled, SamplerDesc};
use crate::render::shaders;

const SIDE: u32 = 64;

#[derive(Default)]
pub struct NoiseVolumes(Option<[Sampled; 2]>);

impl NoiseVolumes {
    /// The smooth one and the white one.
    pub fn get(&mut self, graph: &mut Graph) -> Result<[Sampled; 2]> {
        let mut make = |name, is_smooth, sampler: SamplerDesc| {
            let desc = ImageDesc::storage(UVec2::splat(SIDE), Format::R16_SFLOAT).volume(SIDE);
            let volume = graph.persistent_image(name, desc)?;
            graph.compute("noise", shaders::NoiseVolume { volume: volume.clone(), is_smooth }, [SIDE; 3])?;
            Result::Ok(volume.sampled(sampler.repeating()))
        };
        let volumes = match self.0.take() {
            Some(volumes) => volumes,
            None => {
                [make("noise.smooth", true, SamplerDesc::BILINEAR)?, make("noise.white", false, SamplerDesc::NEAREST)?]
            }
        };
        Ok(self.0.insert(volumes).clone())
    }
}
