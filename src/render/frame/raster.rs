//! A rasterized frame: one sub-frame with the history of those before it, or the mean of many.

use super::optics::{Exposed, Optics, Shown, metering_view};
use crate::graph::{Buffer, Graph, Image, Result};
use crate::progress::Progress;
use crate::render::context::Frame;
use crate::render::pace::{Pace, Slice, SubFrame};
use crate::render::passes::light::probe::Probe;
use crate::render::passes::post::{self, Mean, Metered, Taa, ThinLens, shake};
use crate::render::passes::rendered::Rendered;
use crate::render::view::{View, White};
use crate::render::views::{self, Shared, ViewCaches};
use crate::scene::Camera;

/// The meter reads a grid of 64 by 64.
const METERED_HEIGHT: u32 = 128;

#[derive(Default)]
pub struct Raster {
    pub camera: ViewCaches,
    probe: ViewCaches,
    pub optics: Optics,
    taa: Taa,
    matte_taa: Taa,
    /// These three are set once a frame, and hold for all of its sub-frames.
    white: White,
    metered: Option<Metered>,
    lens: Option<ThinLens>,
    settling: Option<Settling>,
}

/// A frame that is the mean of sub-frames.
struct Settling {
    count: u32,
    light: Mean,
    /// As with `supersample`, one bright sample must not take over a pixel of the picture. A shutter adds up light.
    resolved: Option<Mean>,
    matte: Option<Mean>,
    exposure: Buffer,
    progress: Progress,
}

impl Raster {
    /// `None` until the last slice.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &mut Shared,
        slice: Slice,
    ) -> Result<Option<Shown>> {
        shared.prepare(graph, frame, slice, &mut self.camera)?;
        self.draw(graph, frame, shared, slice)
    }

    /// For a rehearsal. It has nothing cached that would spare it a pass.
    pub fn understudy(&self) -> Self {
        let camera = ViewCaches { shadows: self.camera.shadows.without_maps(), ..ViewCaches::default() };
        Self { camera, ..Self::default() }
    }

    /// Once `shared` has been prepared.
    pub fn draw(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &mut Shared,
        slice: Slice,
    ) -> Result<Option<Shown>> {
        if frame.scene.last.is_none() || !frame.settings.jitters() {
            (self.taa, self.matte_taa) = Default::default();
        }
        if slice.is_first() {
            (self.metered, self.lens) = (self.meter_beforehand(graph, frame, shared)?, None);
            self.white = self.metered.as_ref().map_or(White::Fixed, Metered::white);
            self.settling = Settling::start(graph, frame, slice, self.settling.take())?;
        }
        let probe = self.probe_faces(graph, frame, shared, &self.white.clone())?;
        let (mut rendered, resolved) = match self.settling.take() {
            None => (self.live(graph, frame, shared, probe.as_ref())?, None),
            Some(mut settling) => {
                let last = self.settle(graph, frame, shared, probe.as_ref(), &mut settling, slice)?;
                let settling = self.settling.insert(settling);
                let Some(last) = last.filter(|_| slice.is_last()) else { return Ok(None) };
                let resolved = settling.resolved.as_ref().map(|mean| mean.image(graph, frame)).transpose()?;
                let matte = settling.matte.as_ref().map(|mean| mean.image(graph, frame)).transpose()?;
                (Rendered { hdr: settling.light.image(graph, frame)?, matte, ..last }, resolved)
            }
        };
        let mut defocused = None;
        if !frame.settings.is_temporal() {
            let lens = self.optics.depth_of_field.focus(graph, frame, &rendered.depth, frame.settings.dof_seconds)?;
            if let Some(lens) = &lens {
                rendered.matte = defocused_matte(graph, frame, lens, &rendered)?;
                defocused = Some(lens.blur(graph, frame, &rendered)?);
            }
        }
        let exposed = Exposed { rendered, metered: self.metered.clone(), defocused, resolved };
        self.optics.post_process(graph, frame, &mut shared.noise, exposed).map(Some)
    }

    /// Adds the slice's sub-frames, and returns the last of them.
    fn settle(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &mut Shared,
        probe: Option<&Image>,
        settling: &mut Settling,
        slice: Slice,
    ) -> Result<Option<Rendered>> {
        let (cameras, mut last) = (shake::cameras(frame), None);
        for number in slice.share_of(settling.count) {
            let sub_frame = SubFrame::new(frame.settings, number, settling.count);
            let view = &self.view(graph, frame, cameras[number as usize % cameras.len()], sub_frame)?;
            let frame = &Frame { view, ..*frame };
            let Rendered { hdr, matte, .. } = last.insert(self.sub_frame(graph, frame, shared, probe)?);
            settling.matte.iter().zip(matte).try_for_each(|(mean, matte)| mean.add(graph, frame, matte))?;
            // Exposure adapts to one sub-frame, so that frames of a lead-in need no more.
            if number == 0 && frame.settings.is_temporal() {
                if self.metered.is_none() {
                    self.metered = self.optics.eye.meter(graph, frame, hdr)?;
                }
                self.optics.eye.write_exposure(graph, frame, "settle", &settling.exposure)?;
            }
            std::iter::once(&settling.light)
                .chain(&settling.resolved)
                .try_for_each(|mean| mean.add(graph, frame, hdr))?;
            // Waiting keeps the progress true.
            if slice.pace.is_settled() {
                graph.flush()?;
            }
            settling.progress.advance();
        }
        Ok(last)
    }

    /// One sub-frame. If nothing temporal is on, that is all of a settled frame too.
    fn live(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &mut Shared,
        probe: Option<&Image>,
    ) -> Result<Rendered> {
        let view = &self.view(graph, frame, frame.view.camera, Taa::sub_frame(frame))?;
        let frame = &Frame { view, ..*frame };
        let rendered = self.sub_frame(graph, frame, shared, probe)?;
        let Some(motion) = &rendered.motion else { return Ok(rendered) };
        let hdr = self.taa.resolve(graph, frame, &rendered.hdr, motion, &self.optics.eye)?;
        let mut resolve = |graph: &mut Graph, matte| {
            let resolved = self.matte_taa.resolve(graph, frame, matte, motion, &self.optics.eye)?;
            post::motion_blur(graph, frame, resolved, motion)
        };
        let matte = rendered.matte.as_ref().map(|it| graph.scoped("matte", |graph| resolve(graph, it))).transpose()?;
        Ok(Rendered { hdr: post::motion_blur(graph, frame, hdr, motion)?, matte, ..rendered })
    }

    fn view(&self, graph: &mut Graph, frame: &Frame, camera: Camera, sub_frame: SubFrame) -> Result<View> {
        let Frame { scene, settings, view, .. } = *frame;
        let view = View::of_sub_frame(graph, (scene, settings), camera, view.size, self.white.clone(), sub_frame)?;
        Ok(view.with_frozen_culling(scene))
    }

    fn sub_frame(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &mut Shared,
        probe: Option<&Image>,
    ) -> Result<Rendered> {
        let ViewCaches { shadows, camera } = &mut self.camera;
        let rendered = views::whole(graph, frame, shared, shadows, Some(camera), probe)?;
        // Light that has been averaged over places or times has no depth to be blurred by.
        if !frame.settings.is_temporal() {
            return Ok(rendered);
        }
        if self.lens.is_none() {
            self.lens = self.optics.depth_of_field.focus(graph, frame, &rendered.depth, frame.settings.dof_seconds)?;
        }
        let Some(lens) = &self.lens else { return Ok(rendered) };
        let (matte, defocused) = (defocused_matte(graph, frame, lens, &rendered)?, lens.blur(graph, frame, &rendered)?);
        Ok(Rendered { hdr: post::defocus(graph, frame, &rendered, defocused)?, matte, ..rendered })
    }

    fn meter_beforehand(&mut self, graph: &mut Graph, frame: &Frame, shared: &mut Shared) -> Result<Option<Metered>> {
        let Some(view) = &metering_view(graph, frame, METERED_HEIGHT)? else { return Ok(None) };
        let frame = &Frame { view, ..*frame };
        let probe = self.probe_faces(graph, frame, shared, &view.white)?;
        let rendered = graph.scoped("meter", |graph| {
            views::whole(graph, frame, shared, &mut self.camera.shadows, None, probe.as_ref())
        })?;
        self.optics.eye.meter(graph, frame, &rendered.hdr)
    }

    /// The cube map in which glass and films see the scene, if one of them is in view.
    fn probe_faces(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        shared: &Shared,
        white: &White,
    ) -> Result<Option<Image>> {
        let Some(probe) = Probe::of(graph, frame)? else { return Ok(None) };
        for (face, camera) in (0..).zip(probe.cameras) {
            let mut view = View::new(graph, frame.scene, &probe.settings, camera, probe.cube.size(), white.clone())?;
            view.is_cube_face = true;
            let frame = &Frame { view: &view, settings: &probe.settings, ..*frame };
            let light =
                graph.scoped("probe", |graph| views::probe_face(graph, frame, shared, &mut self.probe.shadows))?;
            probe.store(graph, face, &light)?;
        }
        Ok(Some(probe.cube))
    }
}

fn defocused_matte(graph: &mut Graph, frame: &Frame, lens: &ThinLens, rendered: &Rendered) -> Result<Option<Image>> {
    let Some(hdr) = rendered.matte.clone() else { return Ok(None) };
    let matte = &Rendered { hdr, ..rendered.clone() };
    graph
        .scoped("matte", |graph| lens.blur(graph, frame, matte).and_then(|it| post::defocus(graph, frame, matte, it)))
        .map(Some)
}

impl Settling {
    /// `None` if one sub-frame is all. A shaken view has no history, so it is a mean when it is live too.
    fn start(graph: &mut Graph, frame: &Frame, slice: Slice, earlier: Option<Self>) -> Result<Option<Self>> {
        let (settings, size, is_settled) = (frame.settings, frame.view.size, slice.pace.is_settled());
        let views = shake::cameras(frame).len() as u32;
        let count = if is_settled { settings.sub_frames().next_multiple_of(views) } else { views };
        if count == 1 && !(is_settled && settings.jitters()) {
            return Ok(None);
        }
        let (light, resolved, matte) = earlier.map(|it| (Some(it.light), it.resolved, it.matte)).unwrap_or_default();
        let matte = settings.has_matte().then(|| Mean::start(graph, "settle.matte", size, matte)).transpose()?;
        let is_resolved = settings.jitters() && !settings.has_shutter() && views == 1;
        let exposure = graph.buffer::<f32>("settle.exposure", 1)?;
        let resolved = is_resolved.then(|| Mean::start(graph, "resolve", size, resolved)).transpose()?;
        let resolved = resolved.map(|mean| mean.compressing(exposure.clone()));
        let light = Mean::start(graph, if views > 1 { "shake" } else { "settle" }, size, light)?;
        let shown = if slice.pace == Pace::Settled { count } else { 0 };
        Ok(Some(Self { count, light, resolved, matte, exposure, progress: Progress::new("sub-frame", shown) }))
    }
}
