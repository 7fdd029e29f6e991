//! One frame, pass by pass.

use std::cell::RefCell;
use std::collections::HashSet;

use glam::UVec2;

use super::passes::geometry::{self, GBuffer, Occlusion, Visible};
use super::passes::light::{self, Environment, Lighting, Lights};
use super::passes::particle::Particles;
use super::passes::post::{self, Exposed};
use super::passes::shadow::Shadows;
use super::store::{Placeholders, RunKey, Store};
use super::view::View;
use crate::graph::{Buffer, Graph, Image, Result};
use crate::scene::Scene;
use crate::settings::{AntiAliasing, Settings, ViewMode};

/// What lives from one frame to the next. None of it changes a picture, only its cost.
#[derive(Default)]
pub struct Persistent {
    placeholders: Option<Placeholders>,
    store: Option<Store>,
    warnings: Warnings,
    environment: Environment,
    occlusion: Occlusion,
    shadows: Shadows,
    probe_shadows: Shadows,
    particles: Particles,
}

/// What the passes of a view have in common.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    pub store: &'a Store,
    pub placeholders: &'a Placeholders,
    pub view: &'a View,
    pub warnings: &'a Warnings,
}

impl Frame<'_> {
    /// The views other than `final` show see-through surfaces too.
    pub fn is_in_gbuffer(&self, key: &RunKey) -> bool {
        key.phase.is_opaque() || (key.phase.is_see_through() && self.settings.view != ViewMode::Final)
    }
}

/// What can be read back after a frame.
#[derive(Clone)]
pub struct Finished {
    pub scene: String,
    pub picture: Image,
    pub exposed: Exposed,
    pub visible: Visible,
    pub particle_counters: Vec<Buffer>,
    pub shadow_tiles: u32,
}

pub fn render(graph: &mut Graph, persistent: &mut Persistent, scene: &Scene, size: UVec2) -> Result<Finished> {
    let Persistent { placeholders, store, warnings, environment, occlusion, shadows, probe_shadows, particles } =
        persistent;
    let settings = scene.settings();
    let placeholders = Placeholders::get(placeholders, graph)?;
    let store = Store::of(store, graph, scene, placeholders)?;

    // Simulate, while another thread sorts any new instances into batches.
    let batching = store.update(graph, scene)?;
    particles.simulate(graph, scene)?;
    let view = View::of_camera(graph, scene, size)?;
    let lights = Lights::gather(scene, &view, warnings);
    environment.update(graph, scene, &lights)?;
    store.adopt_batches(graph, batching)?;

    // Render the view.
    let frame = &Frame { scene, settings, store, placeholders, view: &view, warnings };
    let (hdr, visible, shadow_tiles) = if matches!(settings.view, ViewMode::Wireframe | ViewMode::Overdraw) {
        let visible = geometry::cull(graph, frame, "camera", &view.projection)?;
        (geometry::diagnose(graph, frame, &visible)?, visible, 0)
    } else {
        let (gbuffer, visible, lighting) = prepare(graph, frame, &lights, environment, Some(occlusion), shadows)?;
        let hdr = if settings.view == ViewMode::Final {
            light_opaque(graph, frame, &lights, environment, (&gbuffer, &visible, &lighting))?;
            let probe = light::probe(graph, frame, |graph, face| {
                let lights = Lights::gather(scene, face.view, warnings);
                let (gbuffer, visible, lighting) = prepare(graph, face, &lights, environment, None, probe_shadows)?;
                light_opaque(graph, face, &lights, environment, (&gbuffer, &visible, &lighting)).map(|()| gbuffer.hdr)
            })?;
            light::forward_see_through(graph, frame, &gbuffer, &lighting, probe.as_ref())?;
            particles.draw(graph, frame, &gbuffer, &lighting)?;
            light::flares(graph, frame, &gbuffer)?;
            light::underwater(graph, frame, &gbuffer, &lighting)?
        } else {
            light::inspect(graph, frame, &gbuffer, &lighting)?;
            shadows.show_volumes(graph, frame, &lights, &gbuffer)?;
            gbuffer.hdr
        };
        (hdr, visible, lighting.shadows.tiles)
    };

    // Post-process.
    let exposed = post::expose(graph, frame, hdr)?;
    let mut picture = post::develop(graph, settings, &exposed)?;
    if settings.aa == AntiAliasing::Fxaa && settings.view == ViewMode::Final {
        picture = post::fxaa(graph, &picture)?;
    }
    let (scene, particle_counters) = (scene.name().into(), particles.counters());
    Ok(Finished { scene, picture, exposed, visible, particle_counters, shadow_tiles })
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
    geometry::polygon_depth(graph, frame, &mut gbuffer, &visible)?;
    geometry::decals(graph, frame, &gbuffer, &visible)?;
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
) -> Result<()> {
    light::deferred(graph, frame, gbuffer, lighting)?;
    environment.draw_background(graph, frame, gbuffer, lights)?;
    light::forward_layered(graph, frame, gbuffer, lighting, visible)?;
    light::fog(graph, frame, gbuffer, lighting, lights)
}

/// Says what could not be done as asked, once and not in every frame.
#[derive(Default)]
pub struct Warnings(RefCell<HashSet<String>>);

impl Warnings {
    pub fn once(&self, message: String) {
        if self.0.borrow_mut().insert(message.clone()) {
            tracing::warn!("{message}");
        }
    }
}
