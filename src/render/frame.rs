//! One frame, pass by pass.

use glam::UVec2;

use super::passes::geometry::{self, Visible};
use super::passes::light::{self, Environment, Lights};
use super::passes::particle::Particles;
use super::passes::post::{self, Exposed};
use super::passes::shadow::ShadowMaps;
use super::store::{Placeholders, Store};
use super::view::View;
use crate::graph::{Buffer, Graph, Image, Result};
use crate::scene::Scene;
use crate::settings::{AntiAliasing, Settings, ViewMode};

/// What lives from one frame to the next. None of it changes a picture, only its cost.
#[derive(Default)]
pub struct Persistent {
    placeholders: Option<Placeholders>,
    store: Option<Store>,
    environment: Environment,
    shadow_maps: ShadowMaps,
    particles: Particles,
}

/// What the passes of a view have in common.
pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    pub store: &'a Store,
    pub placeholders: &'a Placeholders,
    pub view: &'a View,
}

/// What can be read back after a frame.
#[derive(Clone)]
pub struct Finished {
    pub scene: String,
    pub picture: Image,
    pub exposed: Exposed,
    pub visible: Visible,
    pub particle_counters: Vec<Buffer>,
}

pub fn render(graph: &mut Graph, persistent: &mut Persistent, scene: &Scene, size: UVec2) -> Result<Finished> {
    let Persistent { placeholders, store, environment, shadow_maps, particles } = persistent;
    let settings = scene.settings();
    let placeholders = Placeholders::get(placeholders, graph)?;
    let store = Store::of(store, graph, scene, placeholders)?;

    // Simulate, while another thread sorts any new instances into batches.
    let batching = store.update(graph, scene)?;
    particles.simulate(graph, scene)?;
    let view = View::of_camera(graph, scene, size)?;
    let lights = Lights::gather(scene, &view);
    environment.update(graph, scene, &lights)?;
    store.adopt_batches(graph, batching)?;

    // Render the view.
    let frame = &Frame { scene, settings, store, placeholders, view: &view };
    let visible = geometry::cull(graph, frame, "camera", &view.projection)?;
    let hdr = match settings.view {
        ViewMode::Wireframe => geometry::wireframe(graph, frame, &visible)?,
        ViewMode::Overdraw => geometry::overdraw(graph, frame, &visible)?,
        mode => {
            let shadows = shadow_maps.render(graph, frame, &lights)?;
            let lighting = light::lighting(graph, frame, &lights, shadows, environment)?;
            let gbuffer = geometry::gbuffer(graph, frame, &visible)?;
            if mode == ViewMode::Final {
                light::deferred(graph, frame, &gbuffer, &lighting)?;
                environment.draw_background(graph, frame, &gbuffer, &lights)?;
                light::forward(graph, frame, &gbuffer, &lighting, &visible)?;
                particles.draw(graph, frame, &gbuffer)?;
            } else {
                light::inspect(graph, frame, &gbuffer, &lighting)?;
            }
            gbuffer.hdr
        }
    };

    // Post-process.
    let exposed = post::expose(graph, frame, hdr)?;
    let mut picture = post::develop(graph, settings, &exposed)?;
    if settings.aa == AntiAliasing::Fxaa && settings.view == ViewMode::Final {
        picture = post::fxaa(graph, &picture)?;
    }
    Ok(Finished { scene: scene.name().into(), picture, exposed, visible, particle_counters: particles.counters() })
}
