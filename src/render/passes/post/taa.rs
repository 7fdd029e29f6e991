//! Live temporal anti-aliasing and upscaling. `post/taa.frag` has the method.

use ash::vk::{Format, ImageUsageFlags as Usage};
use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::exposure::Eye;
use crate::asset::{Aabb, Lens};
use crate::graph::{Buffer, GpuError, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::history::{KeptImage, Turn};
use crate::render::pace::SubFrame;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders::{self, Reprojection};
use crate::scene::Camera;

/// Samples that cover a pixel. Jitter repeats after them, and a still picture is finished.
const SAMPLES: f32 = 32.0;

/// A dragged camera may rest for a frame or two between the mouse's events.
const FRAMES_UNTIL_STILL: u32 = 3;

#[derive(Default)]
pub struct Taa {
    colors: KeptImage,
    surfaces: KeptImage,
    /// That of the last frame's colours, and room for this frame's.
    exposures: Option<[Buffer; 2]>,
    /// Frames in a row that have had a history.
    age: u32,
    /// Of scene time, in the last frame.
    last_step: f64,
}

impl Taa {
    /// A live frame's.
    pub fn sub_frame(frame: &Frame) -> SubFrame {
        let number = if frame.settings.jitters() { frame.history.age } else { 0 };
        SubFrame::new(frame.settings, number, period(frame))
    }

    /// Returns the light at full size; or `hdr`, if it is off.
    pub fn resolve(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        hdr: &Image,
        motion: &Image,
        eye: &Eye,
    ) -> Result<Image> {
        let Frame { scene, settings, view, history, .. } = *frame;
        let Some(last) = scene.last.as_ref().filter(|_| settings.jitters()) else { return Ok(hdr.clone()) };
        let (size, scale) = (view.full_size, view.radiance_scale);
        // Whole numbers cannot be shown or dumped as colours, so these are no sources of copies.
        let whole = |format, more| ImageDesc {
            usage: Usage::COLOR_ATTACHMENT | Usage::SAMPLED | more,
            ..ImageDesc::target(size, format)
        };
        let colors = self.colors.turn(graph, history, "taa.history", ImageDesc::target(size, HDR_FORMAT), scale)?;
        let desc = whole(Format::R32G32B32A32_UINT, Usage::empty());
        let Turn { last: last_surfaces, next: surfaces, .. } =
            self.surfaces.turn(graph, history, "taa.surfaces", desc, scale)?;
        let gain = colors.gain.filter(|_| last.is_known);

        let last_step = std::mem::replace(&mut self.last_step, history.elapsed);
        self.age = if gain.is_some() { self.age.wrapping_add(1) } else { 0 };
        let still_frames = (history.still_age.min(self.age) + 1).saturating_sub(FRAMES_UNTIL_STILL);
        let block = graph.stream(&[Reprojection {
            to_last: reprojection(&view.camera, &last.camera, view.aspect()),
            from_last: reprojection(&last.camera, &view.camera, view.aspect()),
            departed: rectangle(&last.camera, view.aspect(), last.departed),
            size: size.as_vec2(),
            perspective: f32::from(matches!(view.camera.lens, Lens::Perspective { .. })),
            step_ratio: if last_step > 0.0 { (history.elapsed / last_step) as f32 } else { 1.0 },
        }])?;

        let arrivals = graph.image("taa.arrivals", whole(Format::R32_UINT, Usage::STORAGE))?;
        graph.raster(RasterPass::new("taa.thin").color(&arrivals, Load::Clear))?;
        if gain.is_some() || view.sees_everything {
            let (reprojection, last_surfaces) = (block.clone(), last_surfaces.nearest());
            let shader = shaders::TaaThin { reprojection, last_surfaces, arrivals: arrivals.clone() };
            graph.compute("taa.thin", shader, size.extend(1).into())?;
        }
        let new = |name| graph.persistent_buffer::<f32>(name, 1);
        let [last_display, display] = self
            .exposures
            .take()
            .map_or_else(|| Ok([new("taa.exposure.even")?, new("taa.exposure.odd")?]), Ok::<_, GpuError>)?;
        self.exposures = Some([display.clone(), last_display.clone()]);
        eye.write_exposure(graph, frame, "taa", &display)?;
        let shader = shaders::Taa {
            display,
            last_display,
            reprojection: block,
            last_surfaces: last_surfaces.nearest(),
            arrivals: arrivals.nearest(),
            hdr: hdr.bilinear(),
            motion: motion.nearest(),
            last_colors: colors.last.bilinear(),
            jitter: view.jitter,
            scale: view.size.as_vec2() / size.as_vec2(),
            gain: gain.unwrap_or(0.0),
            supersample: settings.supersample as f32,
            pixel_span: 2.0 * view.camera.half_extent(1.0, 1.0).y
                / view.size.y as f32
                / if matches!(view.camera.lens, Lens::Perspective { .. }) { 1.0 } else { view.camera.distance },
            still_frames: still_frames as f32,
            is_finished: (still_frames > period(frame)).into(),
        };
        let light = graph.image("taa", ImageDesc::target(size, HDR_FORMAT))?;
        let targets = [&light, &colors.next, &surfaces];
        let mut pass = targets.into_iter().fold(RasterPass::new("taa"), |pass, it| pass.color(it, Load::DontCare));
        pass.draw_fullscreen(shader, RasterState::PLAIN);
        graph.raster(pass).map(|()| light)
    }
}

fn period(frame: &Frame) -> u32 {
    2u32.pow((SAMPLES / frame.settings.render_scale.powi(2)).log2().round() as u32)
}

/// As `reproject()` in `post/reprojection.glsl` takes it.
fn reprojection(from: &Camera, to: &Camera, aspect: f32) -> Mat4 {
    // Takes the shader's coordinates to the camera's own axes, in metres.
    let to_metres = |camera: &Camera| {
        let half = camera.half_extent(camera.distance, aspect);
        Mat4::from_scale(Vec3::new(half.x, -half.y, -camera.distance))
    };
    if from == to {
        return Mat4::IDENTITY;
    }
    let turn_back = to.rotation.inverse();
    let between = Mat4::from_rotation_translation(turn_back * from.rotation, turn_back * (from.eye - to.eye));
    to_metres(to).inverse() * between * to_metres(from)
}

/// The corners of what a box covers, from 0 to 1 across the picture.
fn rectangle(camera: &Camera, aspect: f32, bounds: Aabb) -> Vec4 {
    let (clip_from_world, mut low, mut high) = (camera.clip_from_relative(aspect), Vec2::splat(2.0), Vec2::NEG_ONE);
    for corner in bounds.corners().into_iter().filter(|_| !bounds.is_empty()) {
        let clip = clip_from_world * (corner - camera.eye).extend(1.0);
        if clip.w <= 0.0 {
            return Vec4::new(0.0, 0.0, 1.0, 1.0);
        }
        let point = 0.5 * clip.xy() / clip.w + 0.5;
        (low, high) = (low.min(point), high.max(point));
    }
    (low, high).into()
}
