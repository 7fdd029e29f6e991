//! Stores how deformers move vertices, for `lib/triangle.glsl`.

use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{GpuScene, Phase, Run};
use crate::render::shaders::{self, DeformedInputs, DeformedVertex, DrawCommand};
use crate::scene::MeshId;

/// `owner` names the buffers.
pub fn deform_vertices(graph: &mut Graph, frame: &Frame, owner: &str) -> Result<DeformedInputs> {
    let scene = frame.scene;
    let runs = || surfaces(scene).filter(|run| run.key.deformer.is_some());
    let batches = || runs().flat_map(|run| scene.batches.listed[run.batches.clone()].iter().map(move |it| (run, it)));
    let vertex_count = |mesh: MeshId| scene.mesh(mesh).positions.len();
    let total = batches().map(|(_, (mesh, draw))| vertex_count(*mesh) * draw.instance_count as usize).sum();
    let inputs = DeformedInputs {
        deformers: graph.transient_with(&format!("{owner}.deformers"), scene.deformers())?,
        first_deformed: graph.buffer::<u32>(
            &format!("{owner}.first_deformed"),
            scene.instances().instances.capacity::<shaders::Instance>(),
        )?,
        deformed_vertices: graph.buffer::<DeformedVertex>(&format!("{owner}.deformed"), total)?,
    };
    let mut first_output = 0;
    for (run, &(mesh, DrawCommand { first_instance, instance_count, .. })) in batches() {
        let vertex_count = vertex_count(mesh) as u32;
        let shader = shaders::DeformVertices {
            view: frame.view.uniform(),
            instances: scene.instances(),
            order: scene.batches.order.clone(),
            first_deformed: inputs.first_deformed.clone(),
            deformed_vertices: inputs.deformed_vertices.clone(),
            deform: scene.deform(&run.key),
            geometry: scene.geometry_inputs(),
            first_instance,
            instance_count,
            vertex_count,
            first_output,
        };
        graph.compute(&format!("{owner}.deform"), shader, [vertex_count * instance_count, 1, 1])?;
        first_output += vertex_count * instance_count;
    }
    Ok(inputs)
}

/// Those that a ray can meet.
pub fn surfaces(scene: &GpuScene) -> impl Iterator<Item = &Run> {
    scene.batches.runs.iter().filter(|run| run.key.is_triangles() && run.key.phase != Phase::Decal)
}
