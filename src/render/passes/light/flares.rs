//! Halos that fade as their lights are covered. Two precise occlusion queries measure that, one with the depth test and
//! one without, and the halo's shader reads their counts in the same frame.

use ash::vk;
use glam::{Vec2, Vec3};

use crate::graph::{Blend, Call, Geometry, Graph, Image, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::shaders;
use crate::render::view::View;

const MAX_FLARES: usize = 1024;

/// Half the side of the smallest square that is queried, so that a far flare still fades in steps of 1/16.
const LEAST_SOURCE_PIXELS: f32 = 2.0;

const STRIP: RasterState = RasterState { topology: vk::PrimitiveTopology::TRIANGLE_STRIP, ..RasterState::PLAIN };

/// In the world, in metres.
#[derive(Clone, Copy)]
pub struct Halo {
    pub position: Vec3,
    /// Half the side of the square whose covering fades it.
    pub source: f32,
    pub size: f32,
    pub radiance: Vec3,
}

/// In normalised device coordinates.
struct OnScreen {
    center: Vec3,
    source: Vec2,
    halo: Vec2,
    radiance: Vec3,
}

/// Those of the scene's lamps, and `others`.
pub fn flares(graph: &mut Graph, frame: &Frame, (hdr, depth): (&Image, &Image), others: &[Halo]) -> Result<()> {
    let halos = frame.scene.now.lamps.iter().filter_map(halo_of).chain(others.iter().copied());
    let mut flares: Vec<_> = halos.filter_map(|halo| project(frame.view, halo)).collect();
    if flares.is_empty() {
        return Ok(());
    }
    if flares.len() > MAX_FLARES {
        frame.warnings.once(format!("more than {MAX_FLARES} flares are in view; the rest are left out"));
        flares.truncate(MAX_FLARES);
    }
    let samples = graph.buffer::<[u32; 2]>("flares.samples", MAX_FLARES)?;
    let mut queries = RasterPass::new("flares.queries").depth(depth, Load::ReadOnly).count_samples(&samples);
    let mut halos = RasterPass::new("flares.halos").color(hdr, Load::Keep);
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

fn halo_of(placed @ Placed { lamp, .. }: &Placed) -> Option<Halo> {
    let (flare, color) = (lamp.flare?, lamp.light.intensity / lamp.light.intensity.max_element().max(1e-9));
    let position = placed.position();
    Some(Halo { position, source: flare.source.0, size: flare.size.0, radiance: color * flare.radiance.0 })
}

fn project(view: &View, Halo { position, source, size, radiance }: Halo) -> Option<OnScreen> {
    let (position, clip_from_world) = (position - view.camera.eye, view.projection.clip_from_world);
    // In front of the bulb or flame that stands for the light, which must not cover it.
    let front = clip_from_world * (position - view.camera.forward() * 2.0 * source).extend(1.0);
    let extent = view.camera.half_extent(position.dot(view.camera.forward()), view.aspect());
    let is_ahead = front.z < front.w || view.sees_everything;
    (is_ahead && view.projection.frustum.touches_sphere(position, source)).then(|| OnScreen {
        center: clip_from_world.project_point3(position).with_z((front.z / front.w).max(0.0)),
        source: (source / extent).max(2.0 * LEAST_SOURCE_PIXELS / view.size.as_vec2()),
        halo: size / extent,
        radiance,
    })
}
