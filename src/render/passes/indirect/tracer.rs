//! Dispatches `indirect/indirect_rays.comp`, the one program that traces for probes, bounces, mirrors and glass.

use glam::UVec2;

use crate::graph::{Buffer, Graph, Image, Rect, Result, Work};
use crate::render::context::Frame;
use crate::render::passes::light::Environment;
use crate::render::passes::path::Sources;
use crate::render::passes::rays::{RayInputs, Rays};
use crate::render::shaders::{self, AmbientInputs, GbufferInputs};

/// What the jobs of one moment share.
pub struct Tracer {
    scene: u64,
    rays: RayInputs,
    sources: Sources,
}

/// See the shader's push constants.
#[derive(Clone)]
pub struct Job<'a> {
    pub kind: u32,
    pub area: Rect,
    pub stride: u32,
    pub number: u32,
    pub roughest: f32,
    pub earlier: u32,
    pub target: &'a Image,
    pub probe_rays: &'a Buffer,
    pub gbuffer: GbufferInputs,
    pub ambient: &'a AmbientInputs,
}

impl Tracer {
    /// `None` unless the settings ask for one.
    pub fn new(
        graph: &mut Graph,
        frame: &Frame,
        rays: &Rays,
        environment: &Environment,
        earlier: Option<Self>,
    ) -> Result<Option<Self>> {
        if !frame.settings.has_probes() && !frame.settings.gathers_rays() {
            return Ok(None);
        }
        let earlier = earlier.filter(|it| it.scene == frame.scene.id()).map(|it| it.sources);
        let sky = Some(environment.ambient(graph, frame)?);
        let sources =
            graph.scoped("gi", |graph| Sources::new(graph, frame, environment.panorama(frame), sky, earlier))?;
        Ok(Some(Self { scene: frame.scene.id(), rays: rays.inputs(), sources }))
    }

    pub(super) fn has_emitters(&self) -> bool {
        self.sources.has_emitters
    }

    pub(super) fn trace(&self, graph: &mut Graph, frame: &Frame, name: &str, job: Job) -> Result<()> {
        let (Frame { scene, view, placeholders, .. }, Self { rays, sources, .. }) = (*frame, self);
        let Rect { corner, size } = job.area;
        let shader = shaders::IndirectRays {
            view: view.uniform(),
            probe_rays: job.probe_rays.clone(),
            target: job.target.clone(),
            running_sums: sources.weights.running_sums.clone(),
            light_nodes: sources.light_nodes.clone(),
            emitter_leaves: sources.emitter_leaves.clone(),
            sources: graph.stream(&[sources.block])?,
            panorama: sources.panorama.clone(),
            backdrop: placeholders.texture.nearest(),
            has_suns: sources.has_suns,
            has_lamps: sources.has_lamps,
            has_emitters: sources.has_emitters,
            has_backdrop: false,
            lights: scene.lights.inputs.clone(),
            ambient: AmbientInputs { has_water: false, ..job.ambient.clone() },
            gbuffer: GbufferInputs { has_relief: true, has_own_specular: true, ..job.gbuffer },
            material: rays.material.clone(),
            instances: scene.instances(),
            geometry: scene.geometry_inputs(),
            deformed: rays.deformed.clone(),
            trace: rays.trace.clone(),
            corner,
            end: corner + size,
            job: job.kind,
            stride: job.stride,
            number: job.number,
            roughest: job.roughest,
            has_matte: frame.settings.has_matte(),
            level_lift: view.level_lift(),
            // Live frames add up many paths anyway.
            samples_sky: u32::from(!frame.history.is_live && sources.block.cells != UVec2::ZERO),
            earlier: job.earlier,
        };
        let band = (Work::Path.most_in_a_pass() / size.x).max(1);
        for first_row in (0..size.y).step_by(band as usize) {
            let (corner, rows) = (corner + UVec2::Y * first_row, band.min(size.y - first_row));
            let end = corner + UVec2::new(size.x, rows);
            graph.expect(size.x * rows, Work::Path);
            graph.compute(name, shaders::IndirectRays { corner, end, ..shader.clone() }, [size.x, rows, 1])?;
        }
        Ok(())
    }
}
