//! Particles that are born, moved and killed in compute, and drawn from the same buffers. Only an emitter's
//! parameters cross the bus.

mod system;

use std::collections::BTreeMap;

use ash::vk;
use glam::Vec3;

use super::geometry::GBuffer;
use crate::graph::{Blend, Buffer, Call, Geometry, GpuError, Graph, Load, RasterState, Result};
use crate::render::frame::Frame;
use crate::render::shaders;
use crate::scene::{ParticleSize, ParticleSource, Scene};
use system::{STEP_SECONDS, System};

/// Slots, over all emitters.
const MAX_PARTICLES: u64 = 50_000_000;

/// Rounding must not turn a time that lies on a step into the next one.
const STEP_TOLERANCE: f64 = 1e-4;

#[derive(Default)]
pub struct Particles {
    /// By the emitter's seed.
    systems: BTreeMap<u32, System>,
    /// The stage that they belong to, and the factor on their rates.
    made_for: (u64, f64),
}

impl Particles {
    /// Steps every emitter to the first step at or after the scene's time.
    pub fn simulate(&mut self, graph: &mut Graph, scene: &Scene) -> Result<()> {
        let stage = scene.stage();
        let mut sources = stage.world.query::<&ParticleSource>();
        let alive: f64 = sources.iter().map(|source| source.emitter.steady_count()).sum();
        let count = f64::from(scene.settings().particles_count);
        let density = if count > 0.0 && alive > 0.0 { count / alive } else { 1.0 };
        if std::mem::replace(&mut self.made_for, (stage.revisions.start, density)) != self.made_for {
            self.systems.clear();
        }
        let slots: u64 = sources.iter().map(|source| system::ring_length(source, density)).sum();
        if slots > MAX_PARTICLES {
            return Err(GpuError::Unsupported(format!(
                "the emitters need {slots} particles; the limit is {MAX_PARTICLES}"
            )));
        }
        for source in &mut sources {
            let mut system =
                self.systems.remove(&source.seed).map_or_else(|| System::new(graph, source, density), Ok)?;
            system.advance(graph, source, step_at(stage.time))?;
            self.systems.insert(source.seed, system);
        }
        Ok(())
    }

    /// Adds the particles' light. Surfaces hide them.
    pub fn draw(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        let Frame { view, scene, settings, .. } = frame;
        let state = RasterState {
            topology: vk::PrimitiveTopology::POINT_LIST,
            depth_test: Some(vk::CompareOp::GREATER_OR_EQUAL),
            blend: Some(Blend::ADD),
            ..RasterState::PLAIN
        };
        let time = scene.stage().time;
        let mut pass = gbuffer.pass_onto("particles.draw", &gbuffer.hdr, Load::Keep);
        for source in &mut scene.stage().world.query::<&ParticleSource>() {
            let emitter = &source.emitter;
            let scale: Vec3 = source.tint * emitter.intensity.0 / self.made_for.1 as f32;
            let (pixels, shrinks) = match emitter.size {
                ParticleSize::Pixels(pixels) => (pixels.0 * settings.supersample as f32, 0.0),
                ParticleSize::Metres(metres) => {
                    (0.5 * metres.0 * view.size.y as f32 / view.camera.half_extent(1.0, 1.0).y, 1.0)
                }
            };
            for chunk in &self.systems[&source.seed].chunks {
                let shader = shaders::ParticlePoints {
                    view: view.uniform(),
                    particles: chunk.particles.clone(),
                    birth_color: emitter.colors.0.0 * scale,
                    middle_color: emitter.colors.1.0 * scale,
                    death_color: emitter.colors.2.0 * scale,
                    pixels,
                    shrinks,
                    lag: (step_at(time) as f64 * STEP_SECONDS - time).max(0.0) as f32,
                };
                pass.draw(shader, state, Geometry::default(), Call::Indirect(chunk.draw()));
            }
        }
        graph.raster_unless_empty(pass)
    }

    /// For `count_alive`.
    pub fn counters(&self) -> Vec<Buffer> {
        self.systems.values().flat_map(|system| &system.chunks).map(|chunk| chunk.counter()).collect()
    }
}

pub fn count_alive(graph: &mut Graph, counters: &[Buffer]) -> Result<u64> {
    counters
        .iter()
        .map(|counter| Ok(u64::from(bytemuck::pod_read_unaligned::<u32>(&graph.read_buffer(counter)?))))
        .sum()
}

fn step_at(time: f64) -> i64 {
    (time / STEP_SECONDS - STEP_TOLERANCE).ceil() as i64
}
