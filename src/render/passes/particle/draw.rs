//! One indirect draw for each emitter, from the farthest emitter to the nearest.

use ash::vk::{CompareOp, PrimitiveTopology};
use glam::Vec3;

use super::look::look;
use super::{Particles, rain, sort, splats, system};
use crate::graph::{Blend, Call, Geometry, Graph, Load, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::geometry::GBuffer;
use crate::render::passes::light::Lighting;
use crate::render::shaders;
use crate::render::shaders::{LayerInputs, form_glsl};
use crate::scene::ParticleSource;
use crate::scene::emitter::{ParticleBlend, ParticleForm};

impl Particles {
    pub fn draw(
        &self,
        graph: &mut Graph,
        frame: &Frame,
        gbuffer: &GBuffer,
        lighting: &Lighting,
        layers: &LayerInputs,
    ) -> Result<()> {
        let (Frame { view, placeholders, .. }, now) = (frame, &frame.scene.now);
        let depth = |source: &ParticleSource| match source.emitter.rain {
            Some(_) => 0.0,
            None => {
                (Vec3::from(source.placement.at(now.time).translation) - view.camera.eye).dot(view.camera.forward())
            }
        };
        let mut sources: Vec<_> = now.emitters.iter().map(|source| (depth(source), source)).collect();
        sources.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let (mut pass, mut splatted) = (gbuffer.pass_onto("particles.draw", &gbuffer.hdr, Load::Keep), Vec::new());
        for (_, source) in sources {
            let (emitter, system, look) =
                (&source.emitter, &self.systems[&source.seed], look(frame, source, self.made_for.1));
            if emitter.draw == ParticleForm::Splats && splats::fit(graph, frame) {
                splatted.push((system, look));
                continue;
            }
            let (is_rain, is_sorted) = (emitter.rain.is_some(), emitter.blend == ParticleBlend::Alpha);
            let shelter = is_rain.then(|| rain::shelter(graph, frame, source.seed, &look.rain)).transpose()?;
            let look = graph.stream(&[look])?;
            let state = RasterState {
                topology: match system::corners(emitter) {
                    1 => PrimitiveTopology::POINT_LIST,
                    _ => PrimitiveTopology::TRIANGLE_LIST,
                },
                depth_test: Some(CompareOp::GREATER_OR_EQUAL),
                blend: Some(if is_sorted { Blend::PREMULTIPLIED } else { Blend::ADD }),
                ..RasterState::PLAIN
            };
            for chunk in &system.chunks {
                let order =
                    is_sorted.then(|| sort::back_to_front(graph, frame, source.seed, &chunk.particles, &look, is_rain));
                let shader = shaders::ParticleDraw {
                    view: view.uniform(),
                    look: look.clone(),
                    particles: chunk.particles.clone(),
                    order: order.transpose()?.unwrap_or_else(|| placeholders.buffer.clone()),
                    shelter: shelter.as_ref().map_or_else(|| placeholders.texture.nearest(), |map| map.nearest()),
                    depths: gbuffer.depth.nearest(),
                    puff: self.puff.as_ref().map_or_else(|| placeholders.volume.nearest(), |puff| puff.bilinear()),
                    form: form_number(emitter.draw),
                    is_rain,
                    is_sorted,
                    is_soft: emitter.soft.0 > 0.0,
                    is_lit: emitter.lit,
                    lights: frame.scene.lights.inputs.clone(),
                    shadows: lighting.anywhere.shadows.clone(),
                    screen: lighting.anywhere.screen.clone(),
                    clusters: lighting.clusters.clone(),
                    indirect: lighting.indirect_anywhere.clone(),
                    layers: layers.clone(),
                    ambient: lighting.ambient.clone(),
                    medium: lighting.medium.clone(),
                };
                pass.draw(shader, state, Geometry::default(), Call::Indirect(chunk.draw()));
            }
        }
        splats::draw(graph, frame, gbuffer, layers, &splatted)?;
        graph.raster_unless_empty(pass)
    }
}

fn form_number(form: ParticleForm) -> u32 {
    match form {
        ParticleForm::Points | ParticleForm::Splats => form_glsl::POINTS,
        ParticleForm::Sprites => form_glsl::SPRITES,
        ParticleForm::Billboards => form_glsl::BILLBOARDS,
        ParticleForm::Streaks(_) => form_glsl::STREAKS,
        ParticleForm::Slices => form_glsl::SLICES,
    }
}
