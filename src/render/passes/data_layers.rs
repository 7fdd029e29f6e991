//! The images behind `--layers`: one more draw of the scene, at full detail, without jitter and in 32-bit floats.

use ash::vk::Format;

use super::geometry::cull;
use super::motion::motion_views;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{MovingDraw, Phase, RunKey};
use crate::render::shaders;

/// As `geometry/data_layers.frag` has them.
pub fn draw(graph: &mut Graph, frame: &Frame) -> Result<[Image; 3]> {
    let Frame { scene, view, .. } = *frame;
    let last = scene.last.as_ref().expect("layers want motion vectors");
    let (visible, views) = (cull(graph, frame, "camera", &view.projection)?, motion_views(graph, frame, last)?);
    let depth = graph.image("depth", ImageDesc::target(view.size, Format::D32_SFLOAT))?;
    let mut image = |name| graph.image(name, ImageDesc::target(view.size, Format::R32G32B32A32_SFLOAT));
    let images = [image("normal_and_depth")?, image("albedo")?, image("motion_and_numbers")?];
    let pass = RasterPass::new("surfaces").depth(&depth, Load::Clear);
    let mut pass = images.iter().fold(pass, |pass, image| pass.color(image, Load::Clear));
    for (key, geometry, call) in visible.runs(scene, |key: &RunKey| key.phase != Phase::Decal && !scene.is_catcher(key))
    {
        let MovingDraw { last, state, geometry } = scene.in_last_frame(last, key, geometry);
        let shader = shaders::DataLayers {
            view: view.uniform(),
            views: views.clone(),
            instances: scene.instances(),
            deform: scene.deform(key),
            material: frame.material(key),
            last,
            has_alpha: key.phase == Phase::Blended,
        };
        pass.draw(shader, state, geometry, call);
    }
    graph.raster(pass).map(|()| images)
}
