//! The `hits` view: the scene as a ray sees it. One pass notes each pixel's instance, triangle and barycentrics, and a
//! compute pass gets from those to the surface and its light through the scene's tables alone.

use ash::vk::{self, Format};

use super::targets::depth_target;
use crate::graph::{Call, Geometry, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::SLOTS;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::rays::{deform_vertices, surfaces};
use crate::render::shaders::{self, AmbientInputs, DeformedInputs, DrawCommand, MaterialInputs};

/// Returns the albedo. The images `hits.normal` and `hits.light` have the rest.
pub fn hits(graph: &mut Graph, frame: &Frame, ambient: AmbientInputs) -> Result<Image> {
    let Frame { scene, view, settings, .. } = frame;
    let material = MaterialInputs { height_steps: settings.height_steps, ..scene.any_material()? };
    let deformed = deform_vertices(graph, frame, "hits")?;
    let visibility = visibility(graph, frame, &material, &deformed)?;
    let mut image = |name| graph.image(name, ImageDesc::storage(view.size, HDR_FORMAT));
    let albedos = image("hits.albedo")?;
    let shader = shaders::ShadeHits {
        view: view.uniform(),
        instances: scene.instances(),
        visibility,
        albedos: albedos.clone(),
        normals: image("hits.normal")?,
        radiances: image("hits.light")?,
        lights: scene.lights.inputs.clone(),
        ambient,
        material,
        geometry: scene.geometry_inputs(),
        deformed,
    };
    graph.compute("hits.shade", shader, view.size.extend(1).into()).map(|()| albedos)
}

fn visibility(graph: &mut Graph, frame: &Frame, material: &MaterialInputs, deformed: &DeformedInputs) -> Result<Image> {
    let Frame { scene, view, .. } = frame;
    // Whole numbers cannot be shown or dumped as colours, so it is no source of copies.
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
    let found =
        graph.image("hits.found", ImageDesc { usage, ..ImageDesc::target(view.size, Format::R32G32B32A32_UINT) })?;
    let mut pass =
        RasterPass::new("hits.find").color(&found, Load::Clear).depth(&depth_target(graph, frame)?, Load::Clear);
    for run in surfaces(scene) {
        let shader = shaders::Visibility {
            view: view.uniform(),
            instances: scene.instances(),
            has_holes: scene.has_holes(&run.key),
            material: material.clone(),
            geometry: scene.geometry_inputs(),
            deformed: deformed.clone(),
            pixel_size: view.size.as_vec2().recip(),
        };
        let unindexed = |(_, it): &(_, DrawCommand)| [it.index_count, it.instance_count, 0, it.first_instance];
        let draws = graph.stream(&Vec::from_iter(scene.batches.listed[run.batches.clone()].iter().map(unindexed)))?;
        let state = RasterState { vertex_streams: &[SLOTS], ..scene.state(&run.key) };
        let geometry = Geometry { vertices: vec![scene.batches.order.clone()], indices: None };
        pass.draw(shader, state, geometry, Call::Indirect(draws));
    }
    graph.raster(pass).map(|()| found)
}
