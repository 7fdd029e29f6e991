//! Electric arcs, each on one quad.

use ash::vk::CompareOp;
use glam::{DVec3, Vec3};

use crate::graph::{Blend, Call, Geometry, Graph, Load, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::geometry::GBuffer;
use crate::render::passes::noise::NoiseVolumes;
use crate::render::shaders::{self, LayerInputs};
use crate::scene::ElectricArc;

/// Through the noise volume, per second at a speed of 1: the arc climbs, and changes.
const PACE: DVec3 = DVec3::new(0.0, -0.11, 0.37);

/// Between the places in the noise of one seed and the next.
const SEED_STEP: DVec3 = DVec3::new(0.7549, 0.5698, 0.4302);

pub fn arcs(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    layers: &LayerInputs,
    noise: &mut NoiseVolumes,
) -> Result<()> {
    let (now, mut pass) = (&frame.scene.now, gbuffer.pass_onto("arcs", &gbuffer.hdr, Load::Keep));
    let state =
        RasterState { depth_test: Some(CompareOp::GREATER_OR_EQUAL), blend: Some(Blend::ADD), ..RasterState::PLAIN };
    for (ElectricArc { arc, tint, seed }, transform) in &now.arcs {
        let [noise, _] = noise.get(graph)?;
        let shader = shaders::Arc {
            view: frame.view.uniform(),
            noise,
            layers: layers.clone(),
            middle: Vec3::from(transform.translation) - frame.view.camera.eye,
            half_width: 0.5 * arc.width.0 * transform.y_axis.length(),
            to_end: Vec3::from(transform.x_axis) * 0.5 * arc.length.0,
            color: arc.color.0 * arc.intensity.0 * tint,
            offset: (PACE * f64::from(arc.speed.0) * now.time + SEED_STEP * f64::from(*seed)).fract().as_vec3(),
        };
        pass.draw(shader, state, Geometry::default(), Call::Vertices(6));
    }
    graph.raster_unless_empty(pass)
}
