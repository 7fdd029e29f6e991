//! Keeps what `lib/trace.glsl` traces rays through up to date with the scene.

mod bundles;
mod bvh;
mod cast;
mod changes;
mod deformed;
mod probe;
mod queries;
mod trees;

use glam::UVec2;

use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::shaders::material_glsl::{BLENDED, CUT_OUT, DITHERED, FILM, GLASS, TRANSMISSION};
use crate::render::shaders::{DeformedInputs, MaterialInputs, RayScene, TraceInputs};
use crate::settings::RayKind;
use bundles::Bundles;
pub use bvh::{corners, triangle_count};
pub use cast::{Ray, RayHit, nearest_hits, transmittances};
use changes::Seen;
pub use deformed::{deform_vertices, surfaces};
pub use probe::{BsdfProbe, PROBE_SIDE, ProbedSurface, probe_bsdf};
use queries::Queries;
use trees::Trees;

/// Of a pixel at the camera's subject.
const FOOTPRINT: f32 = 1.0 / 32.0;

/// All that `lib/trace.glsl` reads, beside the scene's tables.
#[derive(Clone)]
pub struct RayInputs {
    pub trace: TraceInputs,
    pub deformed: DeformedInputs,
    pub material: MaterialInputs,
}

enum Structures {
    Own(Box<Trees>),
    Drivers(Box<Queries>),
}

#[derive(Default)]
pub struct Rays {
    kept: Option<(u64, Structures, Seen, DeformedInputs)>,
    inputs: Option<RayInputs>,
}

impl Rays {
    /// Once a frame. It does nothing unless the settings ask for rays.
    pub fn update(&mut self, graph: &mut Graph, frame: &Frame) -> Result<()> {
        let (Frame { scene, view, settings, placeholders, .. }, kept) = (*frame, std::mem::take(self).kept);
        let Some(traced) = &scene.traced else { return Ok(()) };
        let uses_ray_queries = uses_queries(graph, frame);
        let is_fit =
            |it: &(_, _, _, _)| it.0 == scene.id() && matches!(it.1, Structures::Drivers(_)) == uses_ray_queries;
        let (mut structures, earlier, deformed) = match kept.filter(is_fit) {
            Some((_, structures, seen, deformed)) => (structures, Some(seen), Some(deformed)),
            None if uses_ray_queries => (Structures::Drivers(Box::default()), None, None),
            None => (Structures::Own(Box::new(Trees::new(graph, Bundles::of(scene, &traced.still))?)), None, None),
        };
        let seen = Seen::of(frame, traced);
        let changes = seen.since(earlier.as_ref());
        let deformed =
            match deformed.filter(|_| !changes.stale.iter().any(|&place| changes.reshaped[place].is_deformed)) {
                Some(deformed) => deformed,
                None => deform_vertices(graph, frame, "rays")?,
            };

        let material = MaterialInputs { height_steps: settings.height_steps, ..scene.any_material()? };
        let pixel = 2.0 * view.camera.half_extent(view.camera.distance, 1.0).y / view.size.y as f32;
        let mut block = RayScene { anchor: seen.anchor, footprint: FOOTPRINT * pixel, ..RayScene::default() };
        let unused = || placeholders.buffer.clone();
        let mut trace = TraceInputs {
            ray_scene: unused(),
            bvh_nodes: unused(),
            ray_instances: unused(),
            leaf_triangles: unused(),
            bundle_slots: unused(),
            corners_a: unused(),
            corners_b: unused(),
            corners_c: unused(),
            uses_ray_queries,
            has_layers: material.features & (CUT_OUT | DITHERED | BLENDED | TRANSMISSION | GLASS | FILM) != 0,
            stack_depth: 1,
        };
        match &mut structures {
            Structures::Own(trees) => trees.update(graph, frame, &changes, &deformed, (&mut block, &mut trace))?,
            Structures::Drivers(queries) => {
                let address = queries.update(graph, frame, &changes, &deformed)?;
                block.structure = UVec2::new(address as u32, (address >> 32) as u32);
            }
        }
        trace.ray_scene = graph.stream(&[block])?;
        self.inputs = Some(RayInputs { trace, deformed: deformed.clone(), material });
        self.kept = Some((scene.id(), structures, seen, deformed));
        Ok(())
    }

    pub fn inputs(&self) -> RayInputs {
        self.inputs.clone().expect("the settings ask for rays")
    }
}

/// What the frame has that rays cannot see.
pub fn unseen(frame: &Frame) -> Vec<&'static str> {
    let Frame { scene, settings, .. } = frame;
    let unseen = [
        ("particles", !scene.now.emitters.is_empty()),
        ("arcs", !scene.now.arcs.is_empty()),
        ("flares", scene.now.lamps.iter().any(|it| it.lamp.flare.is_some())),
        ("decals", scene.has(Phase::Decal)),
        ("lines and points", scene.batches.runs.iter().any(|run| !run.key.is_triangles())),
        ("fog", settings.fog_density > 0.0),
        ("glow", settings.glow_density > 0.0),
        ("boxes of water", !scene.now.waters.is_empty()),
        ("a Quake level's moving stages", !scene.levels.is_empty()),
    ];
    Vec::from_iter(unseen.into_iter().filter(|(_, is_there)| *is_there).map(|(name, _)| name))
}

/// A software driver's queries are a slower walk than ours.
fn uses_queries(graph: &Graph, frame: &Frame) -> bool {
    let device = graph.device();
    if frame.settings.rays == RayKind::Query && !device.has_ray_queries() {
        frame
            .warnings
            .once("this device has no ray queries, or RenderDoc hides them, so `rays=compute` is used".into());
    }
    device.has_ray_queries()
        && match frame.settings.rays {
            RayKind::Auto => !device.is_software(),
            kind => kind == RayKind::Query,
        }
}
