//! One emitter's ring of particles. A particle's slot and random numbers follow from its birth index, so reaching any
//! time replays no more than the longest lifetime.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::{self, EmitterStep, Particle};
use crate::scene::ParticleSource;

pub const STEP_SECONDS: f64 = 1.0 / 60.0;

/// 128 MiB, the largest storage buffer that every device can bind.
const CHUNK_PARTICLES: u64 = 1 << 22;

/// As in `particle_step.comp`.
const PARTICLES_PER_THREAD: u32 = 16;

/// Radians per second at which the pattern of eddies drifts. Both its octaves repeat after a turn.
const EDDY_DRIFT: f64 = 0.4;

pub struct Chunk {
    pub particles: Buffer,
    /// An indirect draw, then the number of living particles.
    tally: Buffer,
    first_slot: u32,
}

impl Chunk {
    pub fn draw(&self) -> Buffer {
        self.tally.slice::<u32>(0..4)
    }

    pub fn counter(&self) -> Buffer {
        self.tally.slice::<u32>(4..5)
    }
}

pub struct System {
    pub chunks: Vec<Chunk>,
    rate: f64,
    ring_length: u64,
    /// The step that the particles are at.
    step: Option<i64>,
}

/// Long enough that no slot is needed again while its particle lives.
pub fn ring_length(source: &ParticleSource, density: f64) -> u64 {
    (f64::from(source.emitter.rate.0) * density * (source.emitter.longest_life() + STEP_SECONDS)) as u64 + 2
}

impl System {
    pub fn new(graph: &Graph, source: &ParticleSource, density: f64) -> Result<Self> {
        let ring_length = ring_length(source, density);
        let chunk = |index: u64| {
            let (name, first_slot) = (format!("particles.{}.{index}", source.seed), index * CHUNK_PARTICLES);
            let particles =
                graph.persistent_buffer::<Particle>(&name, CHUNK_PARTICLES.min(ring_length - first_slot) as usize)?;
            Ok(Chunk {
                particles,
                tally: graph.persistent_buffer::<u32>(&format!("{name}.tally"), 5)?,
                first_slot: first_slot as u32,
            })
        };
        let chunks = (0..ring_length.div_ceil(CHUNK_PARTICLES)).map(chunk).collect::<Result<_>>()?;
        Ok(Self { chunks, rate: f64::from(source.emitter.rate.0) * density, ring_length, step: None })
    }

    pub fn advance(&mut self, graph: &mut Graph, source: &ParticleSource, target: i64) -> Result<()> {
        let oldest_that_matters = target - (source.emitter.longest_life() / STEP_SECONDS).ceil() as i64 - 1;
        let start = match self.step.replace(target) {
            Some(step) if (oldest_that_matters..=target).contains(&step) => step,
            _ => {
                self.chunks.iter().try_for_each(|chunk| graph.fill("particles.simulate", &chunk.particles, 0))?;
                let first_birth = source.start.map_or(i64::MIN, |start| (start / STEP_SECONDS) as i64 - 1);
                oldest_that_matters.max(first_birth).min(target - 1)
            }
        };
        for step in start + 1..=target {
            let parameters = self.parameters(source, step);
            for Chunk { particles, tally, first_slot } in &self.chunks {
                graph.fill("particles.simulate", tally, 0)?;
                let shader = shaders::ParticleStep {
                    emitter: graph.stream(&[EmitterStep { first_slot: *first_slot, ..parameters }])?,
                    particles: particles.clone(),
                    tally: tally.clone(),
                    has_turbulence: source.emitter.turbulence.0 > 0.0,
                };
                let threads = (particles.capacity::<Particle>() as u32).div_ceil(PARTICLES_PER_THREAD);
                graph.compute("particles.simulate", shader, [threads, 1, 1])?;
            }
        }
        Ok(())
    }

    /// For the step that ends at `step` times its length. Particle n is born n / rate after the emitter starts.
    fn parameters(&self, source: &ParticleSource, step: i64) -> EmitterStep {
        let (emitter, time) = (&source.emitter, step as f64 * STEP_SECONDS);
        let running_for = |step: i64| step as f64 * STEP_SECONDS - source.start.unwrap_or(0.0);
        let newest_at =
            |step| ((running_for(step) * self.rate).floor() as i64).max(source.start.map_or(i64::MIN, |_| -1));
        let newest = newest_at(step);
        EmitterStep {
            transform: source.placement.at(time).into(),
            gravity: emitter.gravity.0,
            seconds: STEP_SECONDS as f32,
            lifetime: Vec2::new(emitter.lifetime.0.0, emitter.lifetime.1.0),
            speed: Vec2::new(emitter.speed.0.0, emitter.speed.1.0),
            radius: Vec2::new(emitter.radius.0.0, emitter.radius.1.0),
            least_cosine: emitter.spread.0.to_radians().cos(),
            drag: emitter.drag.0,
            swirl: emitter.swirl.0 * TAU,
            turbulence: emitter.turbulence.0,
            eddy_frequency: TAU / emitter.eddy_size.0,
            eddy_phase: (time * EDDY_DRIFT).rem_euclid(std::f64::consts::TAU) as f32,
            seed: source.seed,
            ring_length: self.ring_length as u32,
            newest_slot: newest.rem_euclid(self.ring_length as i64) as u32,
            newest_index: newest as u32,
            births: (newest - newest_at(step - 1)) as u32,
            newest_age: (running_for(step) - newest as f64 / self.rate) as f32,
            birth_interval: self.rate.recip() as f32,
            ..EmitterStep::default()
        }
    }
}
