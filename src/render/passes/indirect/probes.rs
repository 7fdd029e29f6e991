//! The grid of probes: traces their rays, and then passes light among them.

use ash::vk::ImageUsageFlags;
use glam::UVec2;

use super::grid::Grid;
use super::tracer::{Job, Tracer};
use crate::graph::{Buffer, Graph, Image, ImageDesc, Load, RasterPass, Rect, Result};
use crate::render::context::Frame;
use crate::render::history::{Continuity, Kept};
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::light::{Environment, ProbeField};
use crate::render::shaders::indirect_rays_comp::PROBE_JOB;
use crate::render::shaders::probe_bounce_comp::THREADS;
use crate::render::shaders::probes_glsl::{PROBE_LIGHT_SIDE, PROBE_RAY_SIDE, PROBE_RAYS, PROBES_PER_ROW};
use crate::render::shaders::{self, GbufferInputs, ProbeGrid, ProbeRay};
use crate::scene::Extents;

const PIXELS_PER_PROBE: u32 = 32;
const FEWEST_PROBES: u32 = 27;

/// Each is one bounce. A closed room that reflects 85% then lacks 2% of its light.
const ROUNDS: u32 = 24;

/// While light changes, a live frame traces one of this many rays again, and makes so many rounds.
const LIVE_STRIDE: u32 = 16;
const LIVE_ROUNDS: u32 = 2;

#[derive(Default)]
pub struct Probes(Kept<Field>);

struct Field {
    grid: Grid,
    /// Of `light`.
    scale: f32,
    rays: Buffer,
    distances: Image,
    /// The last round's, and room for the next or for `with_emitters`.
    light: [Image; 2],
    has_emitters: bool,
}

impl Probes {
    /// Once a frame.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        tracer: Option<&Tracer>,
        environment: &Environment,
    ) -> Result<()> {
        let Frame { scene, settings, view, history, .. } = *frame;
        let (goes_on, earlier) = (history.is_live && self.0.continuity(history) >= Continuity::Motion, self.0.take());
        let Some(tracer) = tracer.filter(|_| settings.has_probes()) else { return Ok(()) };
        let pixels = (view.size / settings.supersample).element_product();
        let most = (pixels / PIXELS_PER_PROBE).clamp(FEWEST_PROBES, settings.gi_probes);
        let Extents { all, upright, .. } = scene.now.extents;
        let grid = Grid::of(if upright.is_empty() { all } else { upright }, &view.camera, most);
        let goes_on = goes_on && earlier.as_ref().is_some_and(|it| it.grid.serves_as(&grid));
        let field = match earlier.filter(|it| it.rays.capacity::<ProbeRay>() == (most * PROBE_RAYS) as usize) {
            Some(earlier) if goes_on => earlier,
            Some(earlier) => Field { grid, ..earlier },
            None => Field::new(graph, grid, most)?,
        };
        let field = self.0.keep(history, field);
        if goes_on && history.bounce_lag == 0 {
            return Ok(());
        }
        let (stride, rounds) = if goes_on { (LIVE_STRIDE, LIVE_ROUNDS) } else { (1, ROUNDS) };
        // Filtering touches the tiles that the grid leaves over.
        for atlas in [&field.distances.layer(0), &field.light[0], &field.light[1]].into_iter().filter(|_| !goes_on) {
            graph.raster(RasterPass::new("gi.probes.clear").color(atlas, Load::Clear))?;
        }
        field.trace(graph, frame, (tracer, environment), stride)?;
        for _ in 0..rounds {
            field.bounce(graph, frame, environment, false)?;
            field.light.swap(0, 1);
            field.scale = view.radiance_scale;
        }
        field.has_emitters = tracer.has_emitters();
        if field.has_emitters {
            field.bounce(graph, frame, environment, true)?;
        }
        Ok(())
    }

    pub fn spacing(&self) -> Option<f32> {
        self.0.get().map(|it| it.grid.spacing)
    }

    pub fn for_shading(&self) -> Option<ProbeField<'_>> {
        self.0.get().map(|it| it.with(&it.light[usize::from(it.has_emitters)]))
    }

    /// Without the light that comes straight from emitters.
    pub fn for_paths(&self) -> Option<ProbeField<'_>> {
        self.0.get().map(|it| it.with(&it.light[0]))
    }
}

impl Field {
    fn new(graph: &mut Graph, grid: Grid, most: u32) -> Result<Self> {
        let tiles = UVec2::new(PROBES_PER_ROW, most.div_ceil(PROBES_PER_ROW));
        let atlas = |side: u32| {
            let desc = ImageDesc::target(tiles * side, HDR_FORMAT);
            ImageDesc { usage: desc.usage | ImageUsageFlags::STORAGE, ..desc }
        };
        let light = |name| graph.persistent_image(name, atlas(PROBE_LIGHT_SIDE));
        Ok(Self {
            grid,
            scale: 1.0,
            rays: graph.persistent_buffer::<ProbeRay>("gi.probes.rays", (most * PROBE_RAYS) as usize)?,
            distances: graph.persistent_image("gi.probes.distances", atlas(PROBE_RAY_SIDE).array(1))?,
            light: [light("gi.probes.even")?, light("gi.probes.odd")?],
            has_emitters: false,
        })
    }

    fn with<'a>(&self, light: &'a Image) -> ProbeField<'a> {
        let Grid { first, spacing, counts, .. } = self.grid;
        let grid = ProbeGrid { first, spacing, counts, scale: self.scale };
        ProbeField { grid, light, distances: self.distances.layer(0) }
    }

    fn trace(&self, graph: &mut Graph, frame: &Frame, with: (&Tracer, &Environment), stride: u32) -> Result<()> {
        let ((tracer, environment), unused) = (with, &frame.placeholders.texture);
        // These rays are what finds the distances and the light, so they read neither.
        let blind = ProbeField { distances: unused.clone(), ..self.with(unused) };
        let job = Job {
            kind: PROBE_JOB,
            area: Rect { corner: UVec2::ZERO, size: UVec2::new(PROBE_RAYS / stride, self.grid.len()) },
            stride,
            number: frame.history.age,
            roughest: 0.0,
            earlier: 0,
            target: &self.distances,
            probe_rays: &self.rays,
            gbuffer: GbufferInputs {
                depths: unused.clone(),
                albedos: unused.clone(),
                normals: unused.clone(),
                materials: unused.clone(),
                polygon_depths: unused.clone(),
                has_relief: false,
                has_own_specular: false,
            },
            ambient: &environment.ambient_with(graph, frame, Some(blind))?,
        };
        tracer.trace(graph, frame, "gi.probes.rays", job)
    }

    /// From the first image of `light` into the second.
    fn bounce(&self, graph: &mut Graph, frame: &Frame, environment: &Environment, adds_emitters: bool) -> Result<()> {
        let shader = shaders::ProbeBounce {
            view: frame.view.uniform(),
            probe_rays: self.rays.clone(),
            next: self.light[1].clone(),
            ambient: environment.ambient_with(graph, frame, Some(self.with(&self.light[0])))?,
            adds_emitters,
            next_scale: frame.view.radiance_scale,
        };
        graph.compute("gi.probes.bounce", shader, [THREADS * self.grid.len(), 1, 1])
    }
}
