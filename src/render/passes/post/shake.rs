//! A shaken view: the mean of eight whole renders, from points on a sphere about the camera's subject.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use crate::graph::{Blend, Graph, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::{Frame, Rendered};
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;
use crate::render::view::View;
use crate::scene::Camera;

const VIEWS: u32 = 8;

/// The turn between neighbours in a sunflower, which spreads points evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Turns per second of the whole pattern, which makes the image tremble.
const TREMOR: f64 = 7.0;

/// Less cannot be seen.
const LEAST_DEGREES: f32 = 0.02;

/// With no shake this is `render_view`, once.
pub fn mean_of_views(
    graph: &mut Graph,
    frame: &Frame,
    mut render_view: impl FnMut(&mut Graph, &Frame) -> Result<Rendered>,
) -> Result<Rendered> {
    let (degrees, camera) = (frame.scene.shake_degrees(), frame.view.camera);
    if degrees < LEAST_DEGREES {
        return render_view(graph, frame);
    }
    let mean = graph.image("shake.mean", ImageDesc::target(frame.view.size, HDR_FORMAT))?;
    let tremor = TAU * (frame.scene.world().time * TREMOR).fract() as f32;
    let mut add_view = |index: u32| {
        let reach = degrees.to_radians() * ((index as f32 + 0.5) / VIEWS as f32).sqrt();
        let axis = Vec2::from_angle(tremor + GOLDEN_ANGLE * index as f32) * reach;
        let rotation = camera.rotation * Quat::from_scaled_axis(axis.extend(0.0));
        let eye = camera.eye + (camera.forward() + rotation * Vec3::Z) * camera.distance;
        let turned = Camera { eye, rotation, ..camera };
        let view = &View::new(
            graph,
            frame.scene,
            turned,
            frame.view.size,
            frame.settings.camera_fade,
            frame.view.white.clone(),
        )?
        .with_frozen_culling(frame.scene);
        let rendered = render_view(graph, &Frame { view, ..*frame })?;
        let mut pass = RasterPass::new("shake").color(&mean, if index == 0 { Load::Clear } else { Load::Keep });
        let shader = shaders::Accumulate { hdr: rendered.hdr.nearest(), share: 1.0 / VIEWS as f32 };
        pass.draw_fullscreen(shader, RasterState { blend: Some(Blend::ADD), ..RasterState::PLAIN });
        graph.raster(pass).map(|()| rendered)
    };
    (0..VIEWS - 1).try_for_each(|index| add_view(index).map(drop))?;
    let last = add_view(VIEWS - 1)?;
    Ok(Rendered { hdr: mean, ..last })
}
