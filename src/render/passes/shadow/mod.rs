//! Shadows, by whichever technique the settings name. All end in what `visibility()` in `lib/shadows.glsl` reads.

mod cascades;
mod casters;
mod lightmaps;
mod maps;
mod mask;
mod rays;
mod tints;
mod variance;
mod views;
mod virtual_maps;
mod volumes;

use ash::vk::Format;

use super::geometry::GBuffer;
use super::rays::Rays;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Placed, Run};
use crate::render::shaders::{AmbientInputs, ShadowInputs};
use crate::settings::{ShadowTechnique, ViewMode};
use casters::Casters;
pub use lightmaps::Lightmaps;
use maps::{Maps, Request};
use mask::MaskChannel;
use volumes::Volumes;

pub struct ShadowLookup {
    /// For the surfaces in the G-buffer.
    pub on_opaque: ShadowInputs,
    /// From maps alone: for transparent surfaces, particles and fog.
    pub anywhere: ShadowInputs,
    /// Each has one bit for each light that it serves, and how much of those is hidden at each pixel.
    pub masked: Option<(u32, Image)>,
    pub traced: Option<(u32, Image)>,
    pub baked: Option<(u32, Image)>,
    /// The maps of `on_opaque` hold casters that the mask lacks.
    pub maps_add_to_mask: bool,
    /// Drawn for virtual maps.
    pub tiles: u32,
}

#[derive(Default)]
pub struct Shadows {
    maps: Maps,
    /// Of the casters that volumes leave out.
    cut_out_maps: Maps,
    volumes: Volumes,
}

impl Shadows {
    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        lightmaps: &Lightmaps,
        (structures, ambient): (&Rays, &AmbientInputs),
        gbuffer: &GBuffer,
    ) -> Result<ShadowLookup> {
        let (gbuffer, lights) = (&gbuffer.without_relief(), &frame.scene.lights);
        let is_traced = frame.settings.shadows_technique == ShadowTechnique::Rays && !lights.casting.is_empty();
        let baked = lightmaps.blend(graph, frame, gbuffer)?;
        let casters_of = |index| {
            if baked.as_ref().is_some_and(|(light, _)| *light == index) { Casters::MOVING } else { Casters::ALL }
        };
        let is_masked = |light: &Placed| match frame.settings.shadows_technique {
            ShadowTechnique::Virtual => light.is_directional(),
            ShadowTechnique::Volume => volumes::fit_the_limit(frame),
            _ => false,
        };

        let (mut mask, mut masked_lights, mut tiles) = (None, 0, 0);
        for (index, light) in lights.casting.iter().enumerate().filter(|(_, light)| is_masked(light)) {
            let mask = match &mask {
                Some(mask) => mask,
                None => {
                    let cleared = mask.insert(
                        graph.image("shadow.mask", ImageDesc::target(frame.view.size, Format::R8G8B8A8_UNORM))?,
                    );
                    graph.raster(RasterPass::new("shadow.mask").color(cleared, Load::Clear)).map(|()| &*cleared)?
                }
            };
            let target = MaskChannel { gbuffer, mask, channel: index as u32 };
            if frame.settings.shadows_technique == ShadowTechnique::Virtual {
                tiles += virtual_maps::render(graph, frame, light, casters_of(index), &target)?;
            } else {
                self.volumes.render(graph, frame, light, casters_of(index), &target)?;
            }
            masked_lights |= 1 << index;
        }

        let traced = is_traced.then(|| rays::render(graph, frame, gbuffer, structures.inputs(), ambient.clone()));
        let traced = traced.transpose()?.map(|image| ((1 << lights.casting.len()) - 1, image));

        let has_lit_particles = frame.scene.now.emitters.iter().any(|it| it.emitter.lit);
        let has_transparent = has_lit_particles || !frame.scene.transparent.is_empty();
        let request = |(index, light): (usize, &Placed)| {
            let has_shafts = index == 0 && frame.settings.has_shafts();
            Request {
                light: *light,
                casters: casters_of(index),
                needs_maps: (masked_lights >> index & 1 == 0 && !is_traced) || has_transparent || has_shafts,
            }
        };
        let anywhere = self.maps.render(
            graph,
            frame,
            "shadow",
            &lights.casting.iter().enumerate().map(request).collect::<Vec<_>>(),
        )?;
        let is_cut_out = |run: &Run| Casters::ALL.holed(true).include(frame.scene, &run.key);
        let has_volumes = masked_lights != 0 && frame.settings.shadows_technique == ShadowTechnique::Volume;
        let maps_add_to_mask = has_volumes && frame.scene.batches.runs.iter().any(is_cut_out);
        let on_opaque = if maps_add_to_mask {
            let request = |(index, &light)| Request { light, casters: casters_of(index).holed(true), needs_maps: true };
            let requests = Vec::from_iter(lights.casting.iter().enumerate().map(request));
            self.cut_out_maps.render(graph, frame, "shadow.cut_outs", &requests)?
        } else {
            self.cut_out_maps = Maps::default();
            anywhere.clone()
        };
        let (masked, baked) =
            (mask.map(|mask| (masked_lights, mask)), baked.map(|(light, hidden)| (1 << light, hidden)));
        Ok(ShadowLookup { on_opaque, anywhere, masked, traced, baked, maps_add_to_mask, tiles })
    }

    /// The `volumes` view, which works under any technique.
    pub fn show_volumes(&mut self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        if frame.settings.view != ViewMode::Volumes || !volumes::fit_the_limit(frame) {
            return Ok(());
        }
        let casters = |light: &Placed| if light.lamp.baking.is_some() { Casters::MOVING } else { Casters::ALL };
        frame
            .scene
            .lights
            .casting
            .iter()
            .try_for_each(|light| self.volumes.show(graph, frame, light, casters(light), gbuffer))
    }
}
