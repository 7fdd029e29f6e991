//! A path-traced frame.

use super::optics::{Exposed, Optics, Shown, metering_view};
use crate::graph::{Graph, Image, Result};
use crate::render::context::Frame;
use crate::render::pace::{Pace, Slice};
use crate::render::passes::path::PathTracer;
use crate::render::passes::post::{Metered, ThinLens};
use crate::render::passes::rendered::Rendered;
use crate::render::view::{View, White};
use crate::render::views::{self, Shared};
use crate::settings::Settings;

/// Noise lowers a geometric mean, so paths go to fewer pixels than raster's meter has.
const METERED_HEIGHT: u32 = 32;
const METERED_PATHS: u32 = 8;

#[derive(Default)]
pub struct Paths {
    pub tracer: PathTracer,
    matte: Option<PathTracer>,
    optics: Optics,
    /// These two stay as they are while a picture adds up.
    lens: Option<ThinLens>,
    metered: Option<Metered>,
    meter: PathTracer,
}

impl Paths {
    /// `None` until the last slice.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &mut Shared,
        slice: Slice,
    ) -> Result<Option<Shown>> {
        let Frame { scene, settings, view, .. } = *frame;
        let (depth, visible) = views::depth_alone(graph, frame)?;
        if !self.tracer.goes_on(frame, slice) {
            self.adapt(graph, frame, shared, &depth, slice.pace)?;
        }
        let white = self.metered.as_ref().map_or(White::Fixed, Metered::white);
        let frame = &Frame { view: &View::new(graph, scene, settings, view.camera, view.size, white)?, ..*frame };
        let (seen, lens) = ((&shared.rays, &shared.environment), self.lens.as_ref());
        let hdr = graph.scoped("path", |graph| self.tracer.trace(graph, frame, seen, lens, slice))?;
        self.matte = settings.has_matte().then(|| self.matte.take().unwrap_or_else(PathTracer::of_matte));
        let trace = |it: &mut PathTracer| graph.scoped("matte", |graph| it.trace(graph, frame, seen, lens, slice));
        let matte = self.matte.as_mut().map(trace).transpose()?;
        let rendered = Rendered { hdr, matte, depth, motion: None, visible, shadow_tiles: 0, level_triangles: 0 };
        let exposed = Exposed { rendered, metered: self.metered.clone(), defocused: None, resolved: None };
        slice.is_last().then(|| self.optics.post_process(graph, frame, &mut shared.noise, exposed)).transpose()
    }

    fn adapt(&mut self, graph: &mut Graph, frame: &Frame, shared: &Shared, depth: &Image, pace: Pace) -> Result<()> {
        // What went on easing would smear the sub-frames.
        let (settings, eased) = (frame.settings, |seconds: f32| if pace.is_settled() { seconds } else { 0.0 });
        self.lens = self.optics.depth_of_field.focus(graph, frame, depth, eased(settings.dof_seconds))?;
        self.metered = None;
        if let Some(view) = &metering_view(graph, frame, METERED_HEIGHT)? {
            let exposure_seconds = eased(settings.exposure_seconds);
            let settings = &Settings { path_samples: METERED_PATHS, exposure_seconds, ..settings.clone() };
            let (frame, seen) = (&Frame { settings, view, ..*frame }, (&shared.rays, &shared.environment));
            let hdr = graph
                .scoped("meter", |graph| self.meter.trace(graph, frame, seen, None, Slice::whole(Pace::Settled)))?;
            self.metered = self.optics.eye.meter(graph, frame, &hdr)?;
        }
        Ok(())
    }
}
