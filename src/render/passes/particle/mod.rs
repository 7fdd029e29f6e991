//! Particles that are born, moved and killed in compute, and drawn from the same buffers. Only an emitter's
//! parameters cross the bus.

mod draw;
mod look;
mod rain;
mod sort;
mod splats;
mod system;

use std::collections::BTreeMap;

use ash::vk::Format;
use glam::UVec2;

use crate::graph::{Buffer, GpuError, Graph, Image, ImageDesc, Result};
use crate::render::gpu_scene::GpuScene;
use crate::render::shaders;
use crate::scene::emitter::{ParticleBlend, ParticleForm};
use crate::settings::Settings;
use system::{Births, CHUNK_PARTICLES, System};

/// Slots, over all emitters.
const MAX_PARTICLES: u64 = 50_000_000;

const PUFF_SIZE: u32 = 96;
const PUFF_SLICES: u32 = 32;

#[derive(Default)]
pub struct Particles {
    /// By the emitter's seed.
    systems: BTreeMap<u32, System>,
    /// The world that they belong to, and the factor on their rates.
    made_for: (u64, f64),
    /// The 3D texture of `Slices`.
    puff: Option<Image>,
}

impl Particles {
    /// Steps every emitter to the first step at or after the scene's time.
    pub fn simulate(&mut self, graph: &mut Graph, scene: &GpuScene, settings: &Settings) -> Result<()> {
        let (now, sources) = (&scene.now, &scene.now.emitters);
        let alive: f64 = sources.iter().map(|source| source.emitter.steady_count()).sum();
        let count = f64::from(settings.particles_count);
        let density = if count > 0.0 && alive > 0.0 { count / alive } else { 1.0 };
        if std::mem::replace(&mut self.made_for, (now.revisions.start, density)) != self.made_for {
            self.systems.clear();
        }
        let slots: u64 = sources
            .iter()
            .map(|source| Births::of(&source.emitter, density).ring_length())
            .fold(0, u64::saturating_add);
        if slots > MAX_PARTICLES {
            return Err(GpuError::Unsupported(format!(
                "the emitters need {slots} particles; the limit is {MAX_PARTICLES}"
            )));
        }
        // What is not taken back from here is spent.
        let mut earlier = std::mem::take(&mut self.systems);
        for source in sources {
            let slots = Births::of(&source.emitter, density).ring_length();
            if source.emitter.blend == ParticleBlend::Alpha && slots > CHUNK_PARTICLES {
                return Err(GpuError::Unsupported(format!(
                    "an emitter with `blend: Alpha` needs {slots} particles; the limit is {CHUNK_PARTICLES}"
                )));
            }
            if source.emitter.draw == ParticleForm::Slices && self.puff.is_none() {
                let desc = ImageDesc::storage(UVec2::splat(PUFF_SIZE), Format::R16_SFLOAT).volume(PUFF_SLICES);
                let puff = self.puff.insert(graph.persistent_image("particles.puff", desc)?).clone();
                graph.compute("particles.puff", shaders::PuffVolume { puff }, [PUFF_SIZE, PUFF_SIZE, PUFF_SLICES])?;
            }
            let mut system = earlier.remove(&source.seed).map_or_else(|| System::new(graph, source, density), Ok)?;
            system.advance(graph, source, now.time)?;
            self.systems.insert(source.seed, system);
        }
        Ok(())
    }

    /// For `count_alive`.
    pub fn counters(&self) -> Vec<Buffer> {
        self.systems.values().flat_map(|system| &system.chunks).map(|chunk| chunk.counter()).collect()
    }
}

pub fn count_alive(counters: &[impl AsRef<[u8]>]) -> u64 {
    counters.iter().map(|bytes| u64::from(bytemuck::pod_read_unaligned::<u32>(bytes.as_ref()))).sum()
}
