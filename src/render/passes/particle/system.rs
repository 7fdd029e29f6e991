//! One emitter's ring of particles. A particle's slot and random numbers follow from its birth index, so reaching any
//! time replays no more than the longest lifetime.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::rain;
use crate::graph::{Buffer, Graph, Result, Work};
use crate::render::shaders::particle_glsl::PARTICLES_PER_THREAD;
use crate::render::shaders::{self, EmitterStep, Particle};
use crate::scene::emitter::{Bursts, EmitterShape, ParticleForm};
use crate::scene::{Emitter, ParticleSource};

const STEP_SECONDS: f64 = 1.0 / 60.0;

/// Rounding must not turn a time that lies on a step into the next one.
const STEP_TOLERANCE: f64 = 1e-4;

/// 128 MiB, the largest storage buffer that every device can bind.
pub const CHUNK_PARTICLES: u64 = 1 << 22;

/// Radians per second at which the pattern of eddies drifts. Both its octaves repeat after a turn.
const EDDY_DRIFT: f64 = 0.4;

/// Curl noise drifts as fast, round a circle of this many eddies in radius, which keeps its precision at any time.
const CURL_LOOP: f64 = 20.0;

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
    pub ring_length: u64,
    births: Births,
    /// The step that the particles are at.
    step: Option<i64>,
}

/// Burst n comes n / `per_second` after the emitter starts. A steady rate is bursts of one.
pub struct Births {
    burst: u64,
    per_second: f64,
    is_single: bool,
    longest_life: f64,
}

impl Births {
    pub fn of(emitter: &Emitter, density: f64) -> Self {
        let (burst, per_second) = match emitter.bursts {
            None => (1.0, f64::from(emitter.rate.0) * density),
            Some(Bursts { count, every }) => {
                (f64::from(count.0) * density, every.map_or(1.0, |it| 1.0 / f64::from(it.0)))
            }
        };
        let is_single = emitter.is_one_shot();
        Self { burst: (burst.round() as u64).max(1), per_second, is_single, longest_life: emitter.longest_life() }
    }

    /// Long enough that no slot is needed again while its particle lives.
    pub fn ring_length(&self) -> u64 {
        let later_bursts =
            if self.is_single { 0.0 } else { (self.per_second * (self.longest_life + STEP_SECONDS)).floor() };
        ((later_bursts + 1.0) * self.burst as f64 + 1.0) as u64
    }
}

impl System {
    pub fn new(graph: &Graph, source: &ParticleSource, density: f64) -> Result<Self> {
        let births = Births::of(&source.emitter, density);
        let ring_length = births.ring_length();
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
        Ok(Self { chunks, births, ring_length, step: None })
    }

    pub fn advance(&mut self, graph: &mut Graph, source: &ParticleSource, time: f64) -> Result<()> {
        let (emitter, target) = (&source.emitter, step_at(time));
        let oldest_that_matters = target - (emitter.longest_life() / STEP_SECONDS).ceil() as i64 - 1;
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
                    has_turbulence: emitter.turbulence.0 > 0.0,
                    has_drag: emitter.drag.0 > 0.0,
                    has_curl: emitter.curl.0 > 0.0,
                    shape: match emitter.shape {
                        EmitterShape::Ring if emitter.rain.is_none() => 0,
                        EmitterShape::Sphere if emitter.rain.is_none() => 1,
                        _ => 2,
                    },
                };
                let threads = (particles.capacity::<Particle>() as u32).div_ceil(PARTICLES_PER_THREAD);
                graph.expect(particles.capacity::<Particle>() as u64, Work::Thread);
                graph.compute("particles.simulate", shader, [threads, 1, 1])?;
            }
        }
        Ok(())
    }

    /// For the step that ends at `step` times its length.
    fn parameters(&self, source: &ParticleSource, step: i64) -> EmitterStep {
        let (emitter, births, time) = (&source.emitter, &self.births, step as f64 * STEP_SECONDS);
        let running_for = |step: i64| step as f64 * STEP_SECONDS - source.start.unwrap_or(0.0);
        let first = if source.start.is_some() || births.is_single { -1 } else { i64::MIN };
        let last = if births.is_single { 0 } else { i64::MAX };
        let latest_burst = |step| ((running_for(step) * births.per_second).floor() as i64).clamp(first, last);
        let (burst, size) = (latest_burst(step), births.burst as i64);
        let newest = (burst + 1) * size - 1;
        let drift = Vec2::from_angle((time * EDDY_DRIFT / CURL_LOOP).rem_euclid(std::f64::consts::TAU) as f32);
        let own = EmitterStep {
            seconds: STEP_SECONDS as f32,
            lifetime: Vec2::new(emitter.lifetime.0.0, emitter.lifetime.1.0),
            corners: corners(emitter),
            seed: source.seed,
            ring_length: self.ring_length as u32,
            newest_slot: newest.rem_euclid(self.ring_length as i64) as u32,
            newest_index: newest as u32,
            births: ((burst - latest_burst(step - 1)) * size) as u32,
            newest_age: (running_for(step) - burst as f64 / births.per_second) as f32,
            birth_interval: births.per_second.recip() as f32,
            burst: size as u32,
            ..EmitterStep::default()
        };
        if let Some(rain) = &emitter.rain {
            // In the cell's space, where the cone's axis is Z.
            let (size, speed) = (rain::cell_size(rain).xzy(), Vec2::splat(rain.velocity.0.length()));
            let transform = Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::Y, Vec4::W);
            return EmitterStep { transform, sides: size, speed, least_cosine: 1.0, ..own };
        }
        EmitterStep {
            transform: source.placement.at(time).into(),
            gravity: emitter.gravity.0,
            sides: if let EmitterShape::Box(x, y, z) = emitter.shape { Vec3::new(x.0, y.0, z.0) } else { Vec3::ZERO },
            speed: Vec2::new(emitter.speed.0.0, emitter.speed.1.0),
            radius: Vec2::new(emitter.radius.0.0, emitter.radius.1.0),
            least_cosine: emitter.spread.0.to_radians().cos(),
            drag: emitter.drag.0,
            swirl: emitter.swirl.0 * TAU,
            turbulence: emitter.turbulence.0,
            eddy_frequency: TAU / emitter.eddy_size.0,
            eddy_phase: (time * EDDY_DRIFT).rem_euclid(std::f64::consts::TAU) as f32,
            curl: emitter.curl.0,
            curl_offset: drift.extend(0.0) * CURL_LOOP as f32,
            ..own
        }
    }
}

/// Vertices to a particle.
pub fn corners(emitter: &Emitter) -> u32 {
    if matches!(emitter.draw, ParticleForm::Points | ParticleForm::Sprites | ParticleForm::Splats) { 1 } else { 6 }
}

/// Seconds from `time` to the step that the particles are at.
pub fn lag(time: f64) -> f32 {
    (step_at(time) as f64 * STEP_SECONDS - time).max(0.0) as f32
}

fn step_at(time: f64) -> i64 {
    (time / STEP_SECONDS - STEP_TOLERANCE).ceil() as i64
}
