//! Shadows, by whichever technique the settings name. All end in what `visibility()` in `lib/shadows.glsl` reads.

mod atlas;
mod cache;
mod cascades;
mod casters;
mod lamp_lists;
mod lightmaps;
mod maps;
mod mask;
mod pages;
mod plan;
mod rays;
mod scissor;
mod views;
mod virtual_maps;
mod volumes;

use ash::vk::Format;

use super::geometry::GBuffer;
use super::rays::Rays;
use crate::graph::{Graph, ImageDesc, Load, RasterPass, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::shaders::{AmbientInputs, ClusterInputs, ScreenInputs, ShadowInputs};
use crate::settings::{GlobalIllumination, ShadowTechnique, ViewMode};
use casters::Casters;
pub use lightmaps::Lightmaps;
use maps::{Maps, no_maps};
use mask::MaskChannel;
use plan::Request;
use volumes::Volumes;

pub struct ShadowLookup {
    /// For the surfaces in the G-buffer, which are all that masks describe.
    pub on_opaque: Shading,
    /// From maps alone: for transparent surfaces, particles and fog.
    pub anywhere: Shading,
    /// Drawn for virtual maps.
    pub tiles: u32,
}

#[derive(Clone)]
pub struct Shading {
    pub shadows: ShadowInputs,
    pub screen: ScreenInputs,
}

#[derive(Default)]
pub struct Shadows {
    maps: Maps,
    volumes: Volumes,
}

impl Shadows {
    pub fn without_maps(&self) -> Self {
        Self { maps: Maps::default(), volumes: self.volumes.clone() }
    }

    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        (lightmaps, structures): (&Lightmaps, &Rays),
        (ambient, clusters): (&AmbientInputs, &ClusterInputs),
        gbuffer: &GBuffer,
    ) -> Result<ShadowLookup> {
        let (polygons, lights, mut screen) = (&gbuffer.without_relief(), &frame.scene.lights, blank_screen(frame));
        if let Some((light, hidden)) = lightmaps.blend(graph, frame, polygons)? {
            (screen.baked_lights, screen.baked) = (1 << light, hidden);
        }
        let tiles = self.draw_masks(graph, frame, polygons, &mut screen)?;
        screen.is_traced = frame.settings.shadows_technique == ShadowTechnique::Rays && lights.leading > 0;
        if screen.is_traced {
            screen.masked_lights = (1 << lights.leading) - 1;
            screen.traced = rays::render(graph, frame, polygons, structures.inputs(), ambient.clone())?;
        }
        if screen.is_traced && lights.casting.len() > lights.leading {
            screen.sampled =
                rays::sample(graph, frame, gbuffer, structures.inputs(), (ambient.clone(), clusters.clone()))?;
        }
        let maps = self.maps.render(graph, frame, "shadow", &requests(frame, &screen))?;
        screen.has_contacts = needs_contacts(frame) && screen.baked_lights == 0;
        if screen.has_contacts {
            let inputs = (ambient.clone(), maps.clone());
            screen.traced = rays::contacts(graph, frame, polygons, structures.inputs(), inputs)?;
        }
        // The other views have transparent surfaces in the G-buffer.
        let may_tint_itself = maps.may_tint_itself && frame.settings.view != ViewMode::Final;
        let shadows = if screen.is_traced { no_maps(frame) } else { ShadowInputs { may_tint_itself, ..maps.clone() } };
        let anywhere = Shading { shadows: maps, screen: blank_screen(frame) };
        Ok(ShadowLookup { on_opaque: Shading { shadows, screen }, anywhere, tiles })
    }

    /// For the leading lights that virtual maps or volumes serve. Returns how many tiles it drew.
    fn draw_masks(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        gbuffer: &GBuffer,
        screen: &mut ScreenInputs,
    ) -> Result<u32> {
        let (technique, scene, mut tiles) = (frame.settings.shadows_technique, frame.scene, 0);
        let is_masked = |light: &Placed| match technique {
            ShadowTechnique::Virtual => light.is_directional(),
            // A volume has no penumbra.
            ShadowTechnique::Volume => light.lamp.area.is_none() && volumes::fit_the_limit(frame),
            _ => false,
        };
        for (index, light) in leading(frame).iter().enumerate().filter(|(_, light)| is_masked(light)) {
            if screen.masked_lights == 0 {
                screen.mask = graph.image("shadow.mask", ImageDesc::target(frame.view.size, Format::R8G8B8A8_UNORM))?;
                graph.raster(RasterPass::new("shadow.mask").color(&screen.mask, Load::Clear))?;
            }
            let (target, casters) =
                (MaskChannel { gbuffer, mask: &screen.mask, channel: index as u32 }, unbaked(screen, index));
            if technique == ShadowTechnique::Virtual {
                tiles += virtual_maps::render(graph, frame, light, casters, &target)?;
            } else {
                self.volumes.render(graph, frame, light, casters, &target)?;
            }
            screen.masked_lights |= 1 << index;
        }
        let has_cut_outs = || scene.batches.runs.iter().any(|run| Casters::ALL.holed(true).blocks(scene, &run.key));
        screen.maps_add_to_mask = screen.masked_lights != 0 && technique == ShadowTechnique::Volume && has_cut_outs();
        Ok(tiles)
    }

    /// The `volumes` view, which works under any technique.
    pub fn show_volumes(&mut self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        if frame.settings.view != ViewMode::Volumes || !volumes::fit_the_limit(frame) {
            return Ok(());
        }
        let casters = |light: &Placed| if light.lamp.baking.is_some() { Casters::MOVING } else { Casters::ALL };
        leading(frame).iter().try_for_each(|light| self.volumes.show(graph, frame, light, casters(light), gbuffer))
    }
}

fn leading<'a>(frame: &Frame<'a>) -> &'a [Placed] {
    &frame.scene.lights.casting[..frame.scene.lights.leading]
}

/// Bounced light keeps a room dark, where the least leak of sun would show. It has also paid for the rays' BVH.
fn needs_contacts(frame: &Frame) -> bool {
    let Frame { settings, view, .. } = frame;
    let is_mapped = matches!(settings.shadows_technique, ShadowTechnique::Hard | ShadowTechnique::Pcf);
    let is_traced = settings.gi == GlobalIllumination::Rays && settings.gathers_rays() && !view.is_cube_face;
    is_mapped && is_traced && leading(frame).iter().any(|light| light.lamp.area.is_none())
}

/// One for each casting light, with all casters. Then, for the leading ones, what masks and lightmaps lack.
fn requests(frame: &Frame, screen: &ScreenInputs) -> Vec<Request> {
    let Frame { scene, settings, .. } = *frame;
    let has_transparent = !scene.transparent.is_empty() || scene.now.emitters.iter().any(|it| it.emitter.lit);
    let has_tints = scene.batches.runs.iter().any(|run| Casters::ALL.tinting(true).tints(&run.key));
    let whole = |(index, &light): (usize, &Placed)| {
        let is_on_screen = screen.is_traced || has_bit(screen.masked_lights | screen.baked_lights, index);
        let lights_air =
            if light.is_directional() { index == 0 && settings.has_shafts() } else { settings.has_beams() };
        let needs_maps = !is_on_screen || has_transparent || lights_air;
        Request { light, casters: Casters::ALL.tinting(has_tints), needs_maps }
    };
    let lacking = |(index, &light): (usize, &Placed)| match has_bit(screen.masked_lights, index) {
        true => Request { light, casters: unbaked(screen, index).holed(true), needs_maps: screen.maps_add_to_mask },
        false => Request { light, casters: Casters::MOVING, needs_maps: has_bit(screen.baked_lights, index) },
    };
    let wholes = scene.lights.casting.iter().enumerate().map(whole);
    wholes.chain(leading(frame).iter().enumerate().map(lacking)).collect()
}

/// The casters whose shadows that light does not have in lightmaps.
fn unbaked(screen: &ScreenInputs, light: usize) -> Casters {
    if has_bit(screen.baked_lights, light) { Casters::MOVING } else { Casters::ALL }
}

fn has_bit(lights: u32, light: usize) -> bool {
    lights.unbounded_shr(light as u32) & 1 == 1
}

fn blank_screen(frame: &Frame) -> ScreenInputs {
    let (image, array) = (|| frame.placeholders.texture.clone(), || frame.placeholders.array.clone());
    ScreenInputs {
        mask: image(),
        baked: image(),
        ssao: image(),
        traced: array(),
        sampled: array(),
        has_ssao: false,
        masked_lights: 0,
        baked_lights: 0,
        maps_add_to_mask: false,
        is_traced: false,
        has_contacts: false,
    }
}
