//! Traces waves of paths, in rounds. Between rounds the paths that go on are packed together, so threads stay busy.

use glam::{Mat4, UVec2};

use super::sources::Sources;
use crate::graph::{Buffer, Graph, Image, Result};
use crate::render::context::Frame;
use crate::render::passes::post::ThinLens;
use crate::render::passes::rays::RayInputs;
use crate::render::shaders::wave_glsl::{BLOCK_SIDE, PHASES};
use crate::render::shaders::{self, AmbientInputs, Path, PathCamera, PathWave};
use crate::scene::Camera;

/// Enough to fill a GPU, in 36 MiB.
const MOST_PATHS: u32 = 1 << 19;

/// The first rounds take one segment each, since most paths end there. Then they double, up to this.
const SINGLE_ROUNDS: u32 = 6;
const LONGEST_ROUND: u32 = 16;

/// Beside its bounces, a path may go straight through this many blended surfaces and panes.
const MOST_CROSSINGS: u32 = 128;

/// In words: `given_up` and `lengths`.
const QUEUE_HEADER: usize = 3;

/// What the waves of one frame share.
pub struct Waves {
    start: shaders::PathStart,
    bounce: shaders::PathBounce,
    dispatch: Buffer,
    sums: Image,
    segments: u32,
    /// Paths in each phase.
    pub blocks: u32,
    pub most_phases: u32,
}

pub struct Setup<'a> {
    pub rays: RayInputs,
    pub ambient: AmbientInputs,
    pub sources: &'a Sources,
    pub backdrop: Option<&'a Image>,
    pub lens: Option<&'a ThinLens>,
    pub cameras: &'a [Camera],
    pub sums: &'a Image,
    pub seed: u32,
    pub is_matte: bool,
}

impl Waves {
    /// `sub_frames` is the most that a frame may trace.
    pub fn new(graph: &mut Graph, frame: &Frame, setup: Setup, sub_frames: u32) -> Result<Self> {
        let Frame { scene, settings, view, placeholders, .. } = *frame;
        let Setup {
            rays: RayInputs { trace, deformed, material },
            ambient,
            sources,
            backdrop,
            lens,
            cameras,
            sums,
            seed,
            is_matte,
        } = setup;
        let blocks = view.size.map(|side| side.div_ceil(BLOCK_SIDE)).element_product();
        let most_phases = (MOST_PATHS / blocks).clamp(1, sub_frames * PHASES);
        let room = (blocks * most_phases) as usize;
        let (paths, queues) =
            (graph.buffer::<Path>("paths", room)?, graph.buffer::<u32>("queues", QUEUE_HEADER + 2 * room)?);
        graph.fill("path.start", &queues.slice::<u32>(0..QUEUE_HEADER), 0)?;

        let mut camera = PathCamera { shake_count: cameras.len() as u32, ..PathCamera::default() };
        for (shake, shaken) in camera.shakes.iter_mut().zip(cameras) {
            *shake = Mat4::from_rotation_translation(
                shaken.rotation * view.camera.rotation.inverse(),
                shaken.eye - view.camera.eye,
            );
        }
        if let Some(lens) = lens {
            (camera.lens_radius, camera.far_dioptres) = (lens.aperture / 2.0, lens.far_dioptres);
        }
        let wave = PathWave { size: view.size, seed, ..PathWave::default() };
        let start = shaders::PathStart {
            view: view.uniform(),
            paths: paths.clone(),
            queues: queues.clone(),
            camera: graph.stream(&[camera])?,
            lens: lens.map_or(&placeholders.buffer, |it| &it.buffer).clone(),
            wave,
        };
        // The last segment only looks for light.
        let segments = settings.path_bounces + 2 + if trace.has_layers { MOST_CROSSINGS } else { 0 };
        let bounce = shaders::PathBounce {
            view: view.uniform(),
            paths,
            queues,
            running_sums: sources.weights.running_sums.clone(),
            light_nodes: sources.light_nodes.clone(),
            emitter_leaves: sources.emitter_leaves.clone(),
            sources: graph.stream(&[sources.block])?,
            panorama: sources.panorama.clone(),
            backdrop: backdrop.unwrap_or(&placeholders.texture).bilinear(),
            has_suns: sources.has_suns,
            has_lamps: sources.has_lamps,
            has_emitters: sources.has_emitters,
            has_backdrop: backdrop.is_some(),
            has_matte: settings.has_matte(),
            is_matte,
            lights: scene.lights.inputs.clone(),
            ambient: AmbientInputs { has_environment: sources.block.cells != UVec2::ZERO, ..ambient },
            material,
            instances: scene.instances(),
            geometry: scene.geometry_inputs(),
            deformed,
            trace,
            wave,
            queue: 0,
            segment_count: 1,
            most_bounces: settings.path_bounces,
            brightest_bounce: settings.path_clamp,
        };
        let dispatch = graph.buffer::<[u32; 4]>("dispatch", 1)?;
        Ok(Self { start, bounce, dispatch, sums: sums.clone(), segments, blocks, most_phases })
    }

    /// Adds those phases to the sums.
    pub fn record(&self, graph: &mut Graph, first_phase: u32, phase_count: u32) -> Result<()> {
        let wave = PathWave { first_phase, phase_count, path_count: phase_count * self.blocks, ..self.start.wave };
        let shaders::PathStart { paths, queues, .. } = &self.start;
        graph.compute("path.start", shaders::PathStart { wave, ..self.start.clone() }, [wave.path_count, 1, 1])?;
        let (mut left, mut round) = (self.segments, 0u32);
        while left > 0 {
            let doublings = (round + 1).saturating_sub(SINGLE_ROUNDS).min(LONGEST_ROUND.ilog2());
            let (queue, segment_count) = (round % 2, left.min(1 << doublings));
            let count = shaders::PathCount {
                paths: paths.clone(),
                queues: queues.clone(),
                groups: self.dispatch.clone(),
                queue,
            };
            graph.compute("path.count", count, [1, 1, 1])?;
            let bounce = shaders::PathBounce { wave, queue, segment_count, ..self.bounce.clone() };
            graph.compute_indirect("path.bounce", bounce, &self.dispatch)?;
            (left, round) = (left - segment_count, round + 1);
        }
        let gather =
            shaders::PathGather { paths: paths.clone(), queues: queues.clone(), sums: self.sums.clone(), wave };
        graph.compute("path.gather", gather, [wave.path_count, 1, 1])
    }

    /// Submits what has been recorded, and waits for it. Returns whether a ray has been given up in this frame.
    pub fn run(&self, graph: &mut Graph) -> Result<bool> {
        Ok(graph.read_buffer(&self.start.queues.slice::<u32>(0..1))? != [0; 4])
    }
}
