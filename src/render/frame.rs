//! One frame, pass by pass.

use glam::UVec2;

use super::context::{Frame, Rendered, Warnings};
use super::passes::geometry::{self, GBuffer, Occlusion, Visible};
use super::passes::light::{self, Environment, Lighting};
use super::passes::lights::Lights;
use super::passes::map::{self, VisibleSurfaces};
use super::passes::noise::NoiseVolumes;
use super::passes::particle::Particles;
use super::passes::post::{self, Compositor, DepthOfField, Effects, Eye, Metered};
use super::passes::shadow::Shadows;
use super::store::{Placeholders, Store};
use super::view::{View, White};
use crate::graph::{Buffer, Graph, Image, Result};
use crate::scene::Scene;
use crate::settings::{Exposure, ViewMode};

/// The meter reads a grid of 64 by 64.
const METERED_HEIGHT: u32 = 128;

/// What lives from one frame to the next. But for exposure and focus, none of it changes an image, only its cost.
#[derive(Default)]
pub struct Persistent {
    placeholders: Option<Placeholders>,
    store: Option<Store>,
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
    environment: Environment,
    occlusion: Occlusion,
    shadows: Shadows,
    probe_shadows: Shadows,
    particles: Particles,
    noise: NoiseVolumes,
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
    pub map_triangles: u64,
}

pub fn render(graph: &mut Graph, persistent: &mut Persistent, scene: &Scene, size: UVec2) -> Result<Finished> {
    let Persistent { placeholders, store, warnings, passes } = persistent;
    let settings = scene.settings();
    let placeholders = Placeholders::get(placeholders, graph)?;
    let store = Store::of(store, graph, scene, placeholders)?;

    // Simulate, while another thread sorts any new instances into batches.
    let batching = store.update(graph, scene)?;
    passes.particles.simulate(graph, scene)?;
    let mut view = View::of_camera(graph, scene, size, White::Fixed)?;
    passes.environment.update(graph, scene, &Lights::sun_only(scene, &view))?;
    store.adopt_batches(graph, batching)?;

    let frame = Frame { scene, settings, store, placeholders, view: &view, warnings };
    let metered = passes.meter_beforehand(graph, &frame)?;
    if let Some(metered) = &metered {
        view = View::of_camera(graph, scene, size, metered.white())?;
    }
    let frame = &Frame { scene, settings, store, placeholders, view: &view, warnings };
    let (rendered, compositor) = if settings.view == ViewMode::Final {
        let rendered = post::shake::mean_of_views(graph, frame, |graph, frame| passes.render_view(graph, frame, true))?;
        let compositor = passes.post_process(graph, frame, &rendered, metered)?;
        (rendered, compositor)
    } else {
        let rendered = passes.inspect(graph, frame)?;
        let compositor = Compositor::plain(frame, &rendered.hdr);
        (rendered, compositor)
    };
    let image = compositor.image(graph)?;
    post::outline(graph, frame, &image)?;
    let image = post::fxaa(graph, settings, image)?;
    let image = post::vignette(graph, settings, image)?;
    let (Rendered { visible, shadow_tiles, map_triangles, .. }, particle_counters) =
        (rendered, passes.particles.counters());
    Ok(Finished {
        scene: scene.name().into(),
        image,
        compositor,
        visible,
        particle_counters,
        shadow_tiles,
        map_triangles,
    })
}

impl Passes {
    /// Unlit colours have to know the exposure, so if there are any, a small view without them is metered first.
    fn meter_beforehand(&mut self, graph: &mut Graph, frame: &Frame) -> Result<Option<Metered>> {
        let (Frame { scene, settings, store, view, .. }, is_final) = (frame, frame.settings.view == ViewMode::Final);
        if !(is_final && settings.exposure == Exposure::Auto && store.has_unlit()) {
            return Ok(None);
        }
        let size = (view.size * METERED_HEIGHT.min(view.size.y) / view.size.y).max(UVec2::ONE);
        let view = &View::new(graph, scene, view.camera, size, settings.camera_fade, White::WhileMetering)?;
        let frame = &Frame { view, ..*frame };
        let rendered = graph.scoped("meter", |graph| self.render_view(graph, frame, false))?;
        self.eye.meter(graph, frame, &rendered.hdr)
    }

    fn render_view(&mut self, graph: &mut Graph, frame: &Frame, is_shown: bool) -> Result<Rendered> {
        let maps = VisibleSurfaces::of(graph, frame)?;
        let map_triangles = maps.triangles();
        if map::stands_alone(frame) {
            let visible = geometry::cull(graph, frame, "camera", &frame.view.projection)?;
            let (hdr, depth) = maps.draw_alone(graph, frame)?;
            light::flares(graph, frame, (&hdr, &depth), &maps.halos)?;
            return Ok(Rendered { hdr, depth, visible, shadow_tiles: 0, map_triangles });
        }
        let Self { environment, occlusion, shadows, probe_shadows, particles, noise, .. } = self;
        let lights = Lights::gather(frame.scene, frame.view, frame.warnings);
        let occlusion = Some(occlusion).filter(|_| is_shown);
        let (gbuffer, visible, lighting) = prepare(graph, frame, &lights, environment, occlusion, shadows)?;
        light_opaque(graph, frame, &lights, environment, (&gbuffer, &visible, &lighting), &maps)?;
        let probe = light::probe(graph, frame, |graph, face| {
            let lights = Lights::gather(face.scene, face.view, face.warnings);
            let (gbuffer, visible, lighting) = prepare(graph, face, &lights, environment, None, probe_shadows)?;
            let maps = VisibleSurfaces::of(graph, face)?;
            light_opaque(graph, face, &lights, environment, (&gbuffer, &visible, &lighting), &maps)
                .map(|()| gbuffer.hdr)
        })?;
        maps.draw_blended(graph, frame, &gbuffer)?;
        light::forward_transparent(graph, frame, &gbuffer, &lighting, probe.as_ref())?;
        particles.draw(graph, frame, &gbuffer, &lighting)?;
        light::arcs(graph, frame, &gbuffer, noise)?;
        light::flares(graph, frame, (&gbuffer.hdr, &gbuffer.depth), &maps.halos)?;
        let hdr = light::underwater(graph, frame, &gbuffer, &lighting)?;
        Ok(Rendered { hdr, depth: gbuffer.depth, visible, shadow_tiles: lighting.shadows.tiles, map_triangles })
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
        let screen = post::screen(graph, frame, &mut self.noise)?;
        Compositor::with_effects(
            graph,
            frame,
            &rendered.hdr,
            Effects { depth: &rendered.depth, defocused, adapted, bloom, screen },
        )
    }

    /// The views other than `final`.
    fn inspect(&mut self, graph: &mut Graph, frame: &Frame) -> Result<Rendered> {
        let maps = VisibleSurfaces::of(graph, frame)?;
        let map_triangles = maps.triangles();
        if matches!(frame.settings.view, ViewMode::Wireframe | ViewMode::Overdraw) {
            let visible = geometry::cull(graph, frame, "camera", &frame.view.for_culling())?;
            let hdr = geometry::diagnose(graph, frame, (&visible, &maps))?;
            // No effect reads the depth of these views.
            return Ok(Rendered { depth: hdr.clone(), hdr, visible, shadow_tiles: 0, map_triangles });
        }
        let (Self { environment, occlusion, shadows, .. }, lights) =
            (self, Lights::gather(frame.scene, frame.view, frame.warnings));
        let (gbuffer, visible, lighting) = prepare(graph, frame, &lights, environment, Some(occlusion), shadows)?;
        maps.draw_properties(graph, frame, &gbuffer)?;
        light::inspect(graph, frame, &gbuffer, &lighting)?;
        shadows.show_volumes(graph, frame, &lights, &gbuffer)?;
        Ok(Rendered {
            hdr: gbuffer.hdr,
            depth: gbuffer.depth,
            visible,
            shadow_tiles: lighting.shadows.tiles,
            map_triangles,
        })
    }
}

/// Draws a view's surfaces, and works out all that lighting them needs.
fn prepare(
    graph: &mut Graph,
    frame: &Frame,
    lights: &Lights,
    environment: &Environment,
    occlusion: Option<&mut Occlusion>,
    shadows: &mut Shadows,
) -> Result<(GBuffer, Visible, Lighting)> {
    let (mut gbuffer, visible) = match occlusion {
        Some(occlusion) => occlusion.draw_gbuffer(graph, frame)?,
        None => geometry::gbuffer_in_frustum(graph, frame)?,
    };
    geometry::decals(graph, frame, &gbuffer, &visible)?;
    geometry::polygon_depth(graph, frame, &mut gbuffer, &visible)?;
    let lighting = Lighting {
        lights: lights.upload(graph, frame, "lights")?,
        shadows: shadows.render(graph, frame, lights, &gbuffer)?,
        ambient: light::ssao(graph, frame, &gbuffer)
            .and_then(|ssao| environment.ambient(graph, frame, lights, ssao))?,
        medium: light::medium(graph, frame, lights)?,
    };
    Ok((gbuffer, visible, lighting))
}

fn light_opaque(
    graph: &mut Graph,
    frame: &Frame,
    lights: &Lights,
    environment: &Environment,
    (gbuffer, visible, lighting): (&GBuffer, &Visible, &Lighting),
    maps: &VisibleSurfaces,
) -> Result<()> {
    light::deferred(graph, frame, gbuffer, lighting)?;
    environment.draw_background(graph, frame, gbuffer, lights)?;
    light::forward_layered(graph, frame, gbuffer, lighting, visible)?;
    maps.draw_opaque(graph, frame, gbuffer)?;
    light::fog(graph, frame, gbuffer, lighting, lights)
}

#[cfg(test)]
mod tests;
