//! Gathers the light around the surfaces in view, at one pixel of each block; and that of mirrors and glass, at each.

use ash::vk::{Format, ImageUsageFlags as Usage};
use glam::{Mat4, UVec2, Vec2};

use super::tracer::{Job, Tracer};
use crate::graph::{Graph, Image, ImageDesc, Rect, Result};
use crate::render::context::Frame;
use crate::render::history::KeptImage;
use crate::render::passes::geometry::{GBuffer, Visible};
use crate::render::passes::motion::{self, Drawn};
use crate::render::passes::{HDR_FORMAT, light, rays};
use crate::render::shaders::guide_glsl::ROUGHEST_GLOSS;
use crate::render::shaders::indirect_rays_comp::{DIFFUSE_JOB, GLASS_JOB, GLOSSY_JOB, MIRROR_JOB};
use crate::render::shaders::samples_glsl::SAMPLE_LAYERS;
use crate::render::shaders::short_path_glsl::ROUGHEST_MIRROR;
use crate::render::shaders::{self, AmbientInputs, IndirectInputs};
use crate::scene::Camera;
use crate::settings::{GlobalIllumination, Reflections, Settings};

/// Rows of blocks, roughly: where one gather serves a whole settled frame, and where it serves a sub-frame.
const FINE_ROWS: u32 = 360;
const COARSE_ROWS: u32 = 180;

/// A larger picture has blocks no larger than this, in pixels a side, and more rows.
const WIDEST_STRIDE: u32 = 4;

/// A settled picture with fewer rows of blocks takes more paths for each, up to this many times, or it would be
/// blotchy.
const MOST_MAKE_UP: u32 = 4;

const MOST_GATHERS: u32 = 4;

const DIFFUSE_ROUNDS: u32 = 6;
const GLOSSY_ROUNDS: u32 = 5;

/// What a live texel keeps: while the light changes, and otherwise.
const PATHS_IN_FLUX: f32 = 7.0;
const PATHS_AT_REST: f32 = 63.0;

/// A still picture has its last paths then, and `taa` its last samples.
const FRAMES_UNTIL_REST: u32 = 40;

#[derive(Default)]
pub struct Gather {
    guides: KeptImage,
    samples: KeptImage,
    /// It holds for all sub-frames of that camera and turn, which differ by less than a pixel.
    finished: Option<((Camera, u32), IndirectInputs)>,
}

/// What the passes of one gather have in common.
struct Setup<'a> {
    frame: &'a Frame<'a>,
    gbuffer: &'a GBuffer,
    tracer: &'a Tracer,
    for_paths: &'a AmbientInputs,
    stride: u32,
    gathers: u32,
    has_diffuse_rays: bool,
    has_glossy_rays: bool,
}

pub fn none(frame: &Frame) -> IndirectInputs {
    let placeholders = frame.placeholders;
    IndirectInputs {
        guides: placeholders.integers.clone(),
        gathered: placeholders.array.clone(),
        mirror_light: placeholders.texture.clone(),
        glass_light: placeholders.texture.clone(),
        gather_stride: 0,
        has_diffuse_rays: false,
        has_glossy_rays: false,
        has_mirror_rays: false,
        has_glass_rays: false,
    }
}

/// A still shares its paths out among gathers of several sub-frames, since each of those meets other slivers.
fn gather_count(settings: &Settings) -> u32 {
    MOST_GATHERS.min(settings.gi_samples).min(settings.sub_frames().div_ceil(4))
}

/// A shaken view has no history.
fn is_live(frame: &Frame) -> bool {
    frame.history.is_live && frame.scene.now.shake_degrees == 0.0
}

impl Gather {
    /// Before the first sub-frame of each moment.
    pub fn begin_moment(&mut self, frame: &Frame) {
        if !frame.settings.gathers_rays() {
            *self = Self::default();
        } else if is_live(frame) && frame.history.still_age > FRAMES_UNTIL_REST {
            self.guides.hold(frame.history);
            self.samples.hold(frame.history);
        } else {
            self.finished = None;
        }
    }

    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        (gbuffer, visible): (&GBuffer, &Visible),
        tracer: &Tracer,
        [for_paths, for_shading]: [&AmbientInputs; 2],
    ) -> Result<IndirectInputs> {
        let Frame { scene, settings, view, history, .. } = *frame;
        let is_repeated = settings.has_shutter() || scene.now.shake_degrees > 0.0;
        let rows = if history.is_live || is_repeated { COARSE_ROWS } else { FINE_ROWS };
        let setup = Setup {
            frame,
            gbuffer,
            tracer,
            for_paths,
            stride: ((view.full_size.y + rows * 3 / 4) / rows).clamp(1, WIDEST_STRIDE),
            gathers: if history.is_live || is_repeated || !settings.jitters() { 1 } else { gather_count(settings) },
            has_diffuse_rays: settings.gi == GlobalIllumination::Rays,
            has_glossy_rays: settings.reflections == Reflections::Rays,
        };
        let turn =
            (view.camera, if setup.gathers > 1 { view.sub_frame * setup.gathers / settings.sub_frames() } else { 0 });
        if self.finished.as_ref().is_none_or(|(made_in, _)| *made_in != turn) {
            let (guides, samples) = self.start(graph, &setup, visible)?;
            let paths = match () {
                _ if history.is_live => 1,
                _ if is_repeated => settings.gi_samples.div_ceil(4),
                _ => settings.gi_samples * (FINE_ROWS.pow(2) / setup.size().y.pow(2)).clamp(1, MOST_MAKE_UP),
            };
            setup.sample(graph, &samples, paths.div_ceil(setup.gathers))?;
            let filtered = setup.denoise(graph, &guides, &samples)?;
            self.finished = Some((turn, setup.finish(graph, guides, filtered, for_shading)?));
        }
        let gathered = self.finished.as_ref().expect("it has just been made").1.clone();
        if setup.has_glossy_rays { setup.add_sharp(graph, gathered) } else { Ok(gathered) }
    }

    /// Returns the guides, and the samples so far.
    fn start(&mut self, graph: &mut Graph, setup: &Setup, visible: &Visible) -> Result<(Image, Image)> {
        let (Frame { scene, settings, view, history, placeholders, .. }, size) = (*setup.frame, setup.size());
        // Whole numbers cannot be shown or dumped as colours, so the guides are no source of copies.
        let guides =
            ImageDesc { usage: Usage::STORAGE | Usage::SAMPLED, ..ImageDesc::storage(size, Format::R32G32B32A32_UINT) };
        let has_samples = settings.gathers_rays();
        let samples = ImageDesc::storage(if has_samples { size } else { UVec2::ONE }, HDR_FORMAT).array(SAMPLE_LAYERS);
        let last = scene.last.as_ref().filter(|_| has_samples && is_live(setup.frame));
        let turns = match last {
            Some(_) => Some((
                self.guides.turn(graph, history, "gi.guides", guides, 1.0)?,
                self.samples.turn(graph, history, "gi.samples", samples, view.radiance_scale)?,
            )),
            None => None,
        };
        let (guides, samples) = match &turns {
            Some((guides, samples)) => (guides.next.clone(), samples.next.clone()),
            None => (graph.image("gi.guides", guides)?, graph.image("gi.samples", samples)?),
        };
        let drawn = Drawn { depth: &setup.gbuffer.depth, visible, clouds: None, glow: None };
        let motion = if turns.is_some() { motion::vectors(graph, setup.frame, drawn)? } else { None };
        let last_camera = last.map_or(view.camera, |it| it.camera);
        let camera_step = view.camera.eye - last_camera.eye;
        let shader = shaders::GatherStart {
            view: view.uniform(),
            gbuffer: setup.gbuffer.inputs(),
            guides: guides.clone(),
            samples: samples.clone(),
            last_guides: turns.as_ref().map_or(&placeholders.integers, |it| &it.0.last).clone(),
            last_samples: turns.as_ref().map_or(&placeholders.array, |it| &it.1.last).clone(),
            motion: motion.unwrap_or_else(|| placeholders.texture.clone()),
            has_samples,
            has_history: turns.is_some(),
            last_clip_from_world: last_camera.clip_from_relative(view.aspect()) * Mat4::from_translation(camera_step),
            camera_step,
            gain: turns.and_then(|it| it.1.gain).unwrap_or(0.0),
            most_paths: if history.bounce_lag > 0 { PATHS_IN_FLUX } else { PATHS_AT_REST },
            motion_to_uv: Vec2::splat(settings.supersample as f32) / view.full_size.as_vec2(),
            stride: setup.stride as i32,
            roughest: setup.roughest_gloss(),
        };
        graph.compute("gi.start", shader, [size.x, size.y, 1]).map(|()| (guides, samples))
    }
}

impl Setup<'_> {
    fn size(&self) -> UVec2 {
        self.frame.view.size.map(|side| side.div_ceil(self.stride))
    }

    fn roughest_gloss(&self) -> f32 {
        match (self.has_glossy_rays, self.has_diffuse_rays) {
            (false, _) => 0.0,
            (true, true) => ROUGHEST_GLOSS,
            (true, false) => f32::MAX,
        }
    }

    /// Noise differs between sub-frames and between live frames, and is the same in each settled frame.
    fn number(&self) -> u32 {
        let Frame { view, history, .. } = self.frame;
        if is_live(self.frame) { history.age } else { view.sub_frame }
    }

    fn job<'a>(&'a self, kind: u32, target: &'a Image) -> Job<'a> {
        Job {
            kind,
            area: Rect { corner: UVec2::ZERO, size: target.size() },
            stride: if kind < MIRROR_JOB { self.stride } else { 1 },
            number: self.number(),
            roughest: if kind < MIRROR_JOB { self.roughest_gloss() } else { ROUGHEST_MIRROR },
            earlier: 0,
            target,
            probe_rays: &self.frame.placeholders.buffer,
            gbuffer: self.gbuffer.inputs(),
            ambient: self.for_paths,
        }
    }

    fn sample(&self, graph: &mut Graph, samples: &Image, paths: u32) -> Result<()> {
        let lobes =
            [(DIFFUSE_JOB, "gi.rays", self.has_diffuse_rays), (GLOSSY_JOB, "reflections.rays", self.has_glossy_rays)];
        for path in 0..paths {
            for (kind, name, _) in lobes.into_iter().filter(|(.., is_on)| *is_on) {
                let number = self.number().wrapping_mul(paths).wrapping_add(path);
                self.tracer.trace(graph, self.frame, name, Job { number, ..self.job(kind, samples) })?;
            }
        }
        Ok(())
    }

    /// Returns an image for each lobe.
    fn denoise(&self, graph: &mut Graph, guides: &Image, samples: &Image) -> Result<[Image; 2]> {
        let mut results = [samples.clone(), samples.clone()];
        if !self.frame.settings.gathers_rays() {
            return Ok(results);
        }
        let halves =
            [graph.image("gi.filtered.even", samples.desc())?, graph.image("gi.filtered.odd", samples.desc())?];
        let rounds =
            [DIFFUSE_ROUNDS * u32::from(self.has_diffuse_rays), GLOSSY_ROUNDS * u32::from(self.has_glossy_rays)];
        for ((result, rounds), is_glossy) in results.iter_mut().zip(rounds).zip([false, true]) {
            for (round, filtered) in (0..rounds).zip(halves.iter().cycle()) {
                let shader = shaders::Denoise {
                    view: self.frame.view.uniform(),
                    guides: guides.clone(),
                    samples: std::mem::replace(result, filtered.clone()),
                    materials: self.gbuffer.material.clone(),
                    filtered: filtered.clone(),
                    is_glossy,
                    stride: self.stride as i32,
                    step: 1 << round,
                    gathers: self.gathers as f32,
                };
                let name = if is_glossy { "reflections.denoise" } else { "gi.denoise" };
                graph.compute(name, shader, self.size().extend(1).into())?;
            }
        }
        Ok(results)
    }

    fn finish(
        &self,
        graph: &mut Graph,
        guides: Image,
        [diffuse_samples, glossy_samples]: [Image; 2],
        ambient: &AmbientInputs,
    ) -> Result<IndirectInputs> {
        let Self { frame, stride, has_diffuse_rays, has_glossy_rays, .. } = *self;
        let gathered = graph.image("gi.gathered", ImageDesc::storage(self.size(), HDR_FORMAT).array(3))?;
        let shader = shaders::GatherFinish {
            view: frame.view.uniform(),
            guides: guides.clone(),
            diffuse_samples,
            glossy_samples,
            materials: self.gbuffer.material.clone(),
            gathered: gathered.clone(),
            ambient: ambient.clone(),
            has_diffuse_rays,
            has_glossy_rays,
            stride: stride as i32,
        };
        graph.compute("gi.finish", shader, self.size().extend(1).into())?;
        Ok(IndirectInputs { guides, gathered, gather_stride: stride, has_diffuse_rays, has_glossy_rays, ..none(frame) })
    }

    /// Without `taa` nothing averages their paths, so a written frame takes several, and a live one always the same.
    fn trace_sharp(&self, graph: &mut Graph, name: &str, job: Job) -> Result<()> {
        let Frame { settings, history, .. } = self.frame;
        if settings.jitters() {
            return self.tracer.trace(graph, self.frame, name, job);
        }
        let paths = if history.is_live || settings.has_shutter() { 1 } else { 2 * settings.gi_samples };
        (0..paths).try_for_each(|earlier| {
            let number = self.frame.view.sub_frame * paths + earlier;
            self.tracer.trace(graph, self.frame, name, Job { number, earlier, ..job.clone() })
        })
    }

    /// Mirrors and solid glass take a path for each pixel of each sub-frame.
    fn add_sharp(&self, graph: &mut Graph, mut inputs: IndirectInputs) -> Result<IndirectInputs> {
        let Frame { scene, view, .. } = *self.frame;
        let desc = ImageDesc::storage(view.size, HDR_FORMAT).array(1);
        if scene.smoothest_metal() < ROUGHEST_MIRROR {
            let mirrors = graph.image("reflections.mirrors", desc)?;
            self.trace_sharp(graph, "reflections.mirrors", self.job(MIRROR_JOB, &mirrors))?;
            (inputs.has_mirror_rays, inputs.mirror_light) = (true, mirrors.layer(0));
        }
        // What rays cannot see would vanish behind the glass.
        if !rays::unseen(self.frame).is_empty() {
            return Ok(inputs);
        }
        // The scene decides, so that the camera changes no pipeline.
        inputs.has_glass_rays = scene.batches.runs.iter().any(|run| scene.is_solid_glass(&run.key));
        let solids = scene.transparent.iter().filter(|it| scene.is_solid_glass(&it.entry.key));
        if let Some(area) = light::area_around(self.frame, solids.filter(|it| view.sees(it.bounds, &it.transform))) {
            // The second layer is over the bright background of `light/matte.rs`.
            let glass = graph.image("reflections.glass", desc.array(1 + u32::from(self.frame.settings.has_matte())))?;
            self.trace_sharp(graph, "reflections.glass", Job { area, ..self.job(GLASS_JOB, &glass) })?;
            inputs.glass_light = glass.layer(0);
        }
        Ok(inputs)
    }
}
