//! Each deformer's numbers at this moment, and the textures that vertices fetch, which the GPU writes.

use std::f64::consts::TAU;

use ash::vk::Format;
use glam::{UVec2, Vec3};

use super::extract::shader_time;
use crate::asset::checked::{Count, Positive};
use crate::graph::{Graph, ImageDesc, Result};
use crate::render::placeholders::Placeholders;
use crate::render::shaders::deformer_glsl::{FLUTTER, RIGID, SNIPPET, SWAY, TERRAIN, WAVES, WOBBLE};
use crate::render::shaders::{self, DeformInputs, Wave};
use crate::scene::{Deformer, DeformerId, Scene};

const FIELD_FORMAT: Format = Format::R32G32B32A32_SFLOAT;
const FLUTTER_SIZE: u32 = 96;
const TERRAIN_SIZE: u32 = 256;

pub struct Deformers {
    /// By their numbers.
    pub numbers: Vec<shaders::Deformer>,
    rigid: DeformInputs,
    listed: Vec<DeformInputs>,
}

impl Deformers {
    pub fn new(placeholders: &Placeholders) -> Self {
        let (deformer, field) = (placeholders.buffer.clone(), placeholders.texture.clone());
        let rigid = DeformInputs {
            deformer,
            field,
            deformation: RIGID,
            is_thinned: false,
            varied: 0,
            varies_solid_position: false,
            carries_solid: false,
            deform_snippet: 0,
        };
        Self { numbers: Vec::new(), rigid, listed: Vec::new() }
    }

    /// `name` is that of the fields.
    pub fn update(&mut self, graph: &mut Graph, scene: &Scene, name: &str, time: f64) -> Result<()> {
        let deformers = scene.assets().deformers.iter().enumerate();
        let inputs = deformers.map(|(index, deformer)| self.inputs(graph, &format!("{name}.{index}"), deformer, time));
        (self.listed, self.numbers) = inputs.collect::<Result<_>>()?;
        Ok(())
    }

    pub fn get(&self, deformer: Option<DeformerId>) -> DeformInputs {
        let inputs = deformer.map_or(&self.rigid, |deformer| &self.listed[deformer.0 as usize]);
        inputs.clone()
    }

    pub fn are_waves(inputs: &DeformInputs) -> bool {
        inputs.deformation == WAVES
    }

    fn inputs(
        &self,
        graph: &mut Graph,
        name: &str,
        deformer: &Deformer,
        time: f64,
    ) -> Result<(DeformInputs, shaders::Deformer)> {
        let phase_of = |period: Positive| radians(time / f64::from(period.0));
        let wavenumber_of = |length: Positive| TAU as f32 / length.0;
        let into_noise = |seed: Option<Count<0, 255>>, cells_per_second: f32| {
            let seed = seed.map_or(0.0, |seed| seed.0 as f32);
            Vec3::new(3.7 * seed, -2.9 * seed, time as f32 * cells_per_second)
        };
        let (mut numbers, mut field) = (shaders::Deformer::default(), self.rigid.field.clone());
        numbers.amplitude = deformer.reach();
        numbers.kind = match *deformer {
            Deformer::Wobble { wavelength, period, .. } => {
                (numbers.wavenumber, numbers.phase) = (wavenumber_of(wavelength), phase_of(period));
                WOBBLE
            }
            Deformer::Sway { offset, length, period, wavelength } => {
                (numbers.wavenumber, numbers.phase) = (wavenumber_of(wavelength), phase_of(period));
                (numbers.amplitude, numbers.span) = (offset.0, length.0);
                SWAY
            }
            Deformer::Flutter { length, wavelength, speed, seed, .. } => {
                (numbers.wavenumber, numbers.span) = (wavenumber_of(wavelength), length.0);
                let image = graph.image(name, ImageDesc::target(UVec2::splat(FLUTTER_SIZE), FIELD_FORMAT))?;
                let (offset, last_texel) = (into_noise(seed, speed.0 / wavelength.0), (FLUTTER_SIZE - 1) as f32);
                graph.fullscreen("deform.field", shaders::FlutterField { offset, last_texel }, &image)?;
                field = image;
                FLUTTER
            }
            Deformer::Terrain { size, speed, seed, resolution, .. } => {
                numbers.span = size.0;
                let side = resolution.map_or(TERRAIN_SIZE, |side| side.0);
                let image = graph.image(name, ImageDesc::target(UVec2::splat(side), FIELD_FORMAT))?;
                let (offset, last_texel) = (into_noise(seed, speed.0), (side - 1) as f32);
                graph.fullscreen("deform.field", shaders::TerrainField { offset, last_texel }, &image)?;
                field = image;
                TERRAIN
            }
            Deformer::Snippet { .. } => {
                numbers.phase = shader_time(time);
                SNIPPET
            }
            Deformer::Waves { foam, fade, .. } => {
                let waves = deformer.waves();
                (numbers.foam, numbers.wave_count) = (foam.0, waves.len() as u32);
                for (place, wave) in numbers.waves.iter_mut().zip(waves) {
                    *place = Wave {
                        heading: wave.heading,
                        wavenumber: TAU as f32 / wave.length,
                        phase: radians(f64::from(wave.phase) - f64::from(wave.frequency) * time),
                        amplitude: wave.amplitude,
                        surge: wave.surge,
                        inverse_reach: fade.map_or(0.0, |fade| (fade.0 * wave.length).recip()),
                        ..Wave::default()
                    };
                }
                WAVES
            }
        };
        let (deformer, deformation) = (graph.stream(&[numbers])?, numbers.kind);
        Ok((DeformInputs { deformer, field, deformation, ..self.rigid.clone() }, numbers))
    }
}

/// Whole turns go first, so that a late time keeps its precision.
fn radians(turns: f64) -> f32 {
    (turns.rem_euclid(1.0) * TAU) as f32
}
