//! The two kinds of bloom. Each leaves a small, blurred image for the composite pass to apply.

use glam::{Vec2, Vec3, uvec2};

use super::exposure::Adapted;
use super::pyramid::{self, Pyramid};
use crate::asset::LightKind;
use crate::graph::{Blend, Call, Geometry, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::rendered::Rendered;
use crate::render::shaders;
use crate::settings::BloomMode;

/// As a share of the image's height.
const FINEST_RADIUS: f32 = 0.003;

/// Texels, whatever the image's size.
const OMNI_HEIGHT: f32 = 180.0;
const WIDEST_OMNI: u32 = 2048;

/// The radius of a lamp's disc, as a share of the camera's distance from its subject.
const OMNI_SIZE: f32 = 0.04;

/// `bloom.radius` is this many standard deviations.
const SIGMAS: f32 = 3.0;

pub fn bloom(
    graph: &mut Graph,
    frame: &Frame,
    rendered: &Rendered,
    adapted: Option<&Adapted>,
) -> Result<Option<Image>> {
    let settings = frame.settings;
    let physical = Pyramid {
        name: "bloom",
        radii: [FINEST_RADIUS, settings.bloom_radius],
        threshold: settings.bloom_threshold,
        tames_fireflies: settings.bloom_firefly_suppression,
        eye: adapted.map(|adapted| &adapted.eye),
    };
    match settings.bloom_mode {
        BloomMode::Off => Ok(None),
        BloomMode::Physical => pyramid::blur(graph, frame, &rendered.hdr, &physical).map(Some),
        BloomMode::Omni => omni(graph, frame, &rendered.depth).map(Some),
    }
}

fn omni(graph: &mut Graph, frame: &Frame, depth: &Image) -> Result<Image> {
    let (Frame { view, settings, .. }, camera) = (frame, &frame.view.camera);
    let source = |placed @ Placed { lamp, .. }: &Placed| {
        let hue = lamp.light.intensity / lamp.light.intensity.max_element();
        (lamp.light.kind != LightKind::Directional && !lamp.on_camera && hue.is_finite()).then(|| shaders::LampDisc {
            position: placed.position() - camera.eye,
            color: hue * settings.bloom_omni_gain,
            ..Default::default()
        })
    };
    let sources: Vec<_> = frame.scene.now.lamps.iter().filter_map(source).collect();
    let size = uvec2(((OMNI_HEIGHT * view.aspect()).round() as u32).clamp(1, WIDEST_OMNI), OMNI_HEIGHT as u32);
    let desc = ImageDesc::target(size, HDR_FORMAT);
    let (discs, smeared) = (graph.image("bloom.discs", desc)?, graph.image("bloom.smeared", desc)?);
    let blurred = graph.image("bloom.omni", desc)?;

    let radius = if settings.bloom_omni_size > 0.0 { settings.bloom_omni_size } else { OMNI_SIZE * camera.distance };
    let shader = shaders::OmniSource {
        view: view.uniform(),
        sources: graph.transient_with("bloom.sources", &sources)?,
        depths: depth.nearest(),
        right: camera.rotation * Vec3::X * radius,
        up: camera.rotation * Vec3::Y * radius,
    };
    let (mut pass, call) =
        (RasterPass::new("bloom.discs").color(&discs, Load::Clear), Call::Vertices(6 * sources.len() as u32));
    pass.draw(shader, RasterState { blend: Some(Blend::ADD), ..RasterState::PLAIN }, Geometry::default(), call);
    graph.raster(pass)?;
    let sigma = settings.bloom_radius * OMNI_HEIGHT / SIGMAS;
    for (from, to, direction) in [(&discs, &smeared, Vec2::X), (&smeared, &blurred, Vec2::Y)] {
        graph.fullscreen("bloom.blur", shaders::Gaussian { source: from.bilinear(), direction, sigma }, to)?;
    }
    Ok(blurred)
}
