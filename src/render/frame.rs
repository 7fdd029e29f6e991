//! One frame, step by step. What a view draws is in `views.rs`.

use glam::UVec2;

use super::context::Frame;
use super::gpu_scene::GpuScene;
use super::passes::geometry::Visible;
use super::passes::light::probe::Probe;
use super::passes::post::shake::{self, Mean};
use super::passes::post::{self, Compositor, DepthOfField, Effects, Eye, Metered};
use super::passes::rendered::Rendered;
use super::placeholders::Placeholders;
use super::view::{View, White};
use super::views::{self, Shared, ViewCaches};
use super::warnings::Warnings;
use crate::graph::{Buffer, Graph, Image, Result};
use crate::scene::Scene;
use crate::settings::{Exposure, ViewMode};

/// The meter reads a grid of 64 by 64.
const METERED_HEIGHT: u32 = 128;

/// What lives from one frame to the next. But for exposure and focus, none of it changes a picture, only its cost.
#[derive(Default)]
pub struct Persistent {
    placeholders: Option<Placeholders>,
    scene: Option<GpuScene>,
    warnings: Warnings,
    passes: Passes,
}

impl Persistent {
    pub fn forget_history(&mut self) {
        self.passes = Passes::default();
    }
}

#[derive(Default)]
struct Passes {
    shared: Shared,
    camera: ViewCaches,
    probe: ViewCaches,
    eye: Eye,
    depth_of_field: DepthOfField,
}

/// What can be read back after a frame.
#[derive(Clone)]
pub struct Finished {
    pub scene: String,
    pub image: Image,
    pub compositor: Compositor,
    pub visible: Visible,
    pub particle_counters: Vec<Buffer>,
    pub shadow_tiles: u32,
    pub level_triangles: u64,
}

pub fn render(graph: &mut Graph, persistent: &mut Persistent, source: &Scene, size: UVec2) -> Result<Finished> {
    let Persistent { placeholders, scene, warnings, passes } = persistent;
    let (placeholders, settings) = (Placeholders::get(placeholders, graph)?, source.settings());

    // Once for the frame: extract, upload, pose and simulate, while another thread sorts new instances into batches.
    let updating =
        GpuScene::update(scene.take(), graph, source, size.x as f32 / size.y as f32, placeholders, warnings)?;
    passes.shared.particles.simulate(graph, &updating.scene, settings)?;
    passes.shared.environment.update(graph, &updating.scene, settings)?;
    let scene = &*scene.insert(updating.finish(graph, source.world())?);
    let size = size * settings.supersample;
    let view = &View::new(graph, scene, settings, scene.now.camera, size, White::Fixed)?.with_frozen_culling(scene);
    let frame = &Frame { scene, settings, placeholders, view, warnings };
    passes.shared.lightmaps.bake(graph, frame)?;

    // Each view, and then the effects.
    let (rendered, compositor) = if settings.view == ViewMode::Final {
        let metered = passes.meter_beforehand(graph, frame)?;
        let rendered = passes.shown_views(graph, frame, metered.as_ref().map_or(White::Fixed, Metered::white))?;
        let compositor = passes.post_process(graph, frame, &rendered, metered)?;
        (rendered, compositor)
    } else {
        let rendered = views::inspect(graph, frame, &passes.shared, &mut passes.camera)?;
        let compositor = Compositor::plain(frame, &rendered.hdr);
        (rendered, compositor)
    };
    let image = compositor.image(graph)?;
    post::outline(graph, frame, &image)?;
    let image = post::fxaa(graph, settings, image)?;
    let image = post::vignette(graph, settings, image)?;
    let (Rendered { visible, shadow_tiles, level_triangles, .. }, particle_counters) =
        (rendered, passes.shared.particles.counters());
    Ok(Finished {
        scene: source.name().into(),
        image,
        compositor,
        visible,
        particle_counters,
        shadow_tiles,
        level_triangles,
    })
}

impl Passes {
    /// Unlit colours have to know the exposure, so if there are any, a small view without them is metered first.
    fn meter_beforehand(&mut self, graph: &mut Graph, frame: &Frame) -> Result<Option<Metered>> {
        let Frame { scene, settings, view, .. } = *frame;
        if settings.exposure != Exposure::Auto || !scene.has_unlit() {
            return Ok(None);
        }
        let size = (view.size * METERED_HEIGHT.min(view.size.y) / view.size.y).max(UVec2::ONE);
        let view = &View::new(graph, scene, settings, view.camera, size, White::WhileMetering)?;
        let frame = &Frame { view, ..*frame };
        let probe = self.probe_faces(graph, frame, &view.white)?;
        let rendered = graph.scoped("meter", |graph| {
            views::whole(graph, frame, &mut self.shared, &mut self.camera.shadows, None, probe.as_ref())
        })?;
        self.eye.meter(graph, frame, &rendered.hdr)
    }

    /// The camera's view, or the mean of those of a shaken one.
    fn shown_views(&mut self, graph: &mut Graph, frame: &Frame, white: White) -> Result<Rendered> {
        let (Frame { scene, settings, view, .. }, cameras) = (*frame, shake::cameras(frame));
        let (probe, mut mean) = (self.probe_faces(graph, frame, &white)?, Mean::of(cameras.len()));
        let ViewCaches { shadows, occlusion } = &mut self.camera;
        for camera in cameras {
            let view = &View::new(graph, scene, settings, camera, view.size, white.clone())?.with_frozen_culling(scene);
            let frame = &Frame { view, ..*frame };
            let rendered = views::whole(graph, frame, &mut self.shared, shadows, Some(occlusion), probe.as_ref())?;
            mean.add(graph, rendered)?;
        }
        Ok(mean.result())
    }

    /// The cube map in which glass and films see the scene, if one of them is in view.
    fn probe_faces(&mut self, graph: &mut Graph, frame: &Frame, white: &White) -> Result<Option<Image>> {
        let Some(probe) = Probe::of(graph, frame)? else { return Ok(None) };
        for (face, camera) in (0..).zip(probe.cameras) {
            let view = &View::new(graph, frame.scene, &probe.settings, camera, probe.cube.size(), white.clone())?;
            let frame = &Frame { view, settings: &probe.settings, ..*frame };
            let light =
                graph.scoped("probe", |graph| views::opaque(graph, frame, &self.shared, &mut self.probe.shadows))?;
            probe.store(graph, face, &light)?;
        }
        Ok(Some(probe.cube))
    }

    /// Prepares the effects, which the composite pass applies in this order too.
    fn post_process(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        rendered: &Rendered,
        metered: Option<Metered>,
    ) -> Result<Compositor> {
        let defocused = self.depth_of_field.blur(graph, frame, rendered)?;
        let metered = if metered.is_some() { metered } else { self.eye.meter(graph, frame, &rendered.hdr)? };
        let adapted = metered.map(|metered| metered.adapt(graph, frame, &rendered.hdr)).transpose()?;
        let bloom = post::bloom(graph, frame, rendered, adapted.as_ref())?;
        let screen = post::screen(graph, frame, &mut self.shared.noise)?;
        let effects = Effects { depth: &rendered.depth, defocused, adapted, bloom, screen };
        Compositor::with_effects(graph, frame, &rendered.hdr, effects)
    }
}

#[cfg(test)]
mod tests;
