//! Halos that fade as their lights are covered. Two precise occlusion queries measure that, one with the depth test and
//! one without, and the halo's shader reads their counts in the same frame.

use ash::vk;
use glam::{Vec2, Vec3};

use crate::graph::{Blend, Call, Geometry, Graph, Load, RasterPass, RasterState, Result};
use crate::render::frame::Frame;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders;
use crate::render::view::View;
use crate::scene::{Flare, Lamp, WorldTransform};

const MAX_FLARES: usize = 1024;

/// Half the side of the smallest square that is queried, so that a far flare still fades in steps of 1/16.
const LEAST_SOURCE_PIXELS: f32 = 2.0;

const STRIP: RasterState = RasterState { topology: vk::PrimitiveTopology::TRIANGLE_STRIP, ..RasterState::PLAIN };

/// In normalised device coordinates.
struct OnScreen {
    center: Vec3,
    source: Vec2,
    halo: Vec2,
    radiance: Vec3,
}

pub fn flares(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
    let mut lamps = frame.scene.stage().world.query::<(&Lamp, &WorldTransform)>();
    let on_screen = |(lamp, transform): (&Lamp, &WorldTransform)| project(frame.view, lamp, &lamp.flare?, transform);
    let mut flares: Vec<_> = lamps.iter().filter_map(on_screen).collect();
    if flares.is_empty() {
        return Ok(());
    }
    if flares.len() > MAX_FLARES {
        frame.warnings.once(format!("more than {MAX_FLARES} flares are in view; the rest are left out"));
        flares.truncate(MAX_FLARES);
    }
    let samples = graph.buffer::<[u32; 2]>("flares.samples", MAX_FLARES)?;
    let mut queries = RasterPass::new("flares.queries").depth(&gbuffer.depth, Load::ReadOnly).count_samples(&samples);
    let mut halos = RasterPass::new("flares.halos").color(&gbuffer.hdr, Load::Keep);
    for (flare, OnScreen { center, source, halo, radiance }) in (0..).zip(flares) {
        for depth_test in [Some(vk::CompareOp::GREATER_OR_EQUAL), None] {
            let square = shaders::FlareQuery { center, flare, radiance, half_size: source };
            queries.draw(square, RasterState { depth_test, ..STRIP }, Geometry::default(), Call::Vertices(4));
        }
        let shader = shaders::FlareHalo {
            view: frame.view.uniform(),
            samples: samples.clone(),
            center,
            flare,
            radiance,
            half_size: halo,
        };
        halos.draw(shader, RasterState { blend: Some(Blend::ADD), ..STRIP }, Geometry::default(), Call::Vertices(4));
    }
    graph.raster(queries)?;
    graph.raster(halos)
}

fn project(view: &View, lamp: &Lamp, flare: &Flare, transform: &WorldTransform) -> Option<OnScreen> {
    let (position, clip_from_world) =
        (Vec3::from(transform.0.translation) - view.camera.eye, view.projection.clip_from_world);
    // In front of the bulb or flame that stands for the light, which must not cover it.
    let front = clip_from_world * (position - view.camera.forward() * 2.0 * flare.source.0).extend(1.0);
    let extent = view.camera.half_extent(position.dot(view.camera.forward()), view.aspect());
    (front.z < front.w && view.projection.frustum.touches_sphere(position, flare.source.0)).then(|| OnScreen {
        center: clip_from_world.project_point3(position).with_z((front.z / front.w).max(0.0)),
        source: (flare.source.0 / extent).max(2.0 * LEAST_SOURCE_PIXELS / view.size.as_vec2()),
        halo: flare.size.0 / extent,
        radiance: lamp.light.intensity / lamp.light.intensity.max_element().max(1e-9) * flare.radiance.0,
    })
}
