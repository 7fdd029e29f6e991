//! Traces a caller's own rays.

use glam::{Vec3, Vec4};

use super::RayInputs;
use crate::graph::{Graph, Result};
use crate::render::context::Frame;
use crate::render::shaders::ray_scene_glsl::FARTHEST;
use crate::render::shaders::{self, AmbientInputs, CastRay};

const RAYS_PER_SUBMISSION: usize = 1 << 18;

/// In the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: [f32; 3],
    /// Of any length but 0.
    pub direction: [f32; 3],
    /// In metres. It may be infinite.
    pub reach: f32,
}

impl Ray {
    pub(crate) fn is_valid(&self) -> bool {
        Vec3::from(self.origin).is_finite() && Vec3::from(self.direction).try_normalize().is_some() && self.reach >= 0.0
    }
}

/// The first surface that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// In metres.
    pub distance: f32,
    /// Of its triangle, on the side that the ray came from.
    pub normal: [f32; 3],
}

pub fn nearest_hits(
    graph: &mut Graph,
    frame: &Frame,
    inputs: (RayInputs, AmbientInputs),
    rays: &[Ray],
) -> Result<Vec<Option<RayHit>>> {
    let hit = |answer: Vec4| (answer.w >= 0.0).then(|| RayHit { distance: answer.w, normal: answer.truncate().into() });
    Ok(cast(graph, frame, inputs, rays, true)?.into_iter().map(hit).collect())
}

pub fn transmittances(
    graph: &mut Graph,
    frame: &Frame,
    inputs: (RayInputs, AmbientInputs),
    rays: &[Ray],
) -> Result<Vec<[f32; 3]>> {
    Ok(cast(graph, frame, inputs, rays, false)?.into_iter().map(|answer| answer.truncate().into()).collect())
}

fn cast(
    graph: &mut Graph,
    frame: &Frame,
    (RayInputs { trace, deformed, material }, ambient): (RayInputs, AmbientInputs),
    rays: &[Ray],
    finds_nearest: bool,
) -> Result<Vec<Vec4>> {
    let relative = |ray: &Ray| CastRay {
        origin: Vec3::from(ray.origin) - frame.view.camera.eye,
        end: ray.reach.min(FARTHEST),
        direction: Vec3::from(ray.direction).normalize(),
        ..CastRay::default()
    };
    let mut all = Vec::new();
    for rays in rays.chunks(RAYS_PER_SUBMISSION) {
        let answers = graph.buffer::<Vec4>("rays.answers", rays.len())?;
        let shader = shaders::CastRays {
            view: frame.view.uniform(),
            rays: graph.transient_with("rays.list", &Vec::from_iter(rays.iter().map(relative)))?,
            answers: answers.clone(),
            finds_nearest,
            ambient: ambient.clone(),
            material: material.clone(),
            instances: frame.scene.instances(),
            geometry: frame.scene.geometry_inputs(),
            deformed: deformed.clone(),
            trace: trace.clone(),
            count: rays.len() as u32,
        };
        graph.compute("rays.cast", shader, [rays.len() as u32, 1, 1])?;
        all.extend(bytemuck::pod_collect_to_vec::<_, Vec4>(&graph.read_buffer(&answers)?));
    }
    Ok(all)
}
