//! Fog and glow, and the shafts that shadows cut into them. `lib/medium.glsl` and `lib/beams.glsl` have the formulas.

use std::f32::consts::PI;

use ash::vk::{BlendFactor, Format};

use super::Lighting;
use crate::asset::LightKind;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::blur::bilateral_blur;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::{self, Medium, MediumInputs};
use crate::settings::{AirLamps, Settings};

/// Shafts are looked for up to this many times the distance of the farthest caster.
const SHAFT_REACH: f32 = 1.5;

pub fn medium(graph: &mut Graph, frame: &Frame) -> Result<MediumInputs> {
    let (settings, lights) = (frame.settings, &frame.scene.lights.placed);
    let mut air = Medium {
        anisotropy: settings.fog_anisotropy,
        albedo: settings.fog_albedo,
        glow_radius: settings.glow_radius,
        glow_density: settings.glow_density,
        beam_steps: settings.fog_shaft_steps,
        ..Medium::default()
    };
    // The scene's first, and those that have been cut out of the environment's light.
    let own = lights.iter().find(|light| light.is_directional() && !light.is_of_panorama());
    let suns = lights.iter().filter(|&light| light.is_of_panorama() || own.is_some_and(|own| std::ptr::eq(own, light)));
    for (place, sun) in air.suns.iter_mut().zip(suns) {
        (place.direction, place.lux) = (-sun.direction(), sun.lamp.light.intensity);
        air.sun_count += 1;
    }
    let lamps = || (0..).zip(lights).filter(|(_, light)| !light.is_directional());
    let glows = lamps().filter(|(_, light)| glows_evenly(settings, light) && !has_beam(settings, light));
    let glows = brightest(frame, glows, air.glows.len(), "point lights would glow");
    air.glow_count = glows.len() as u32;
    for (glow, (_, light)) in air.glows.iter_mut().zip(glows) {
        glow.position = light.position() - frame.view.camera.eye;
        glow.strength = light.lamp.light.intensity * settings.glow_density / (4.0 * PI);
    }
    let (eye, frustum) = (frame.view.camera.eye, frame.view.projection.frustum);
    let is_in_view = |light: &Placed| {
        light.reach().is_none_or(|it| frustum.touches_sphere(it.position - eye + it.to_center, it.radius))
    };
    let beams = lamps().filter(|(_, light)| has_beam(settings, light) && is_in_view(light));
    let beams = brightest(frame, beams, 4 * air.beams.len(), "lamps in view would light the air");
    air.beam_count = beams.len() as u32;
    beams.iter().enumerate().for_each(|(place, (number, _))| air.beams[place / 4][place % 4] = *number);
    Ok(MediumInputs {
        air: graph.stream(&[air])?,
        has_fog: settings.fog_density > 0.0,
        has_glow: air.glow_count > 0,
        has_beams: lamps().any(|(_, light)| has_beam(settings, light)),
    })
}

/// Its glow has a closed form.
fn glows_evenly(settings: &Settings, light: &Placed) -> bool {
    settings.glow_density > 0.0 && light.lamp.light.kind == LightKind::Point && !light.is_flat()
}

fn has_beam(settings: &Settings, light: &Placed) -> bool {
    let needs_steps = settings.fog_density > 0.0 || !glows_evenly(settings, light);
    settings.has_beams() && (light.lamp.casts_shadow || (settings.air_lamps == AirLamps::All && needs_steps))
}

/// At the camera. Each has its number.
fn brightest<'a>(
    frame: &Frame,
    lamps: impl Iterator<Item = (u32, &'a Placed)>,
    room: usize,
    what: &str,
) -> Vec<(u32, &'a Placed)> {
    let brightness =
        |it: &Placed| it.lamp.light.intensity.max_element() / it.position().distance(frame.view.camera.eye);
    let mut lamps = Vec::from_iter(lamps);
    lamps.sort_by(|(_, a), (_, b)| brightness(b).total_cmp(&brightness(a)));
    if lamps.len() > room {
        frame.warnings.once(format!("over {room} {what}; only the {room} brightest at the camera do"));
    }
    lamps.truncate(room);
    lamps
}

/// Puts the air in front of all that is opaque.
pub fn fog(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<()> {
    let MediumInputs { has_fog, has_glow, has_beams, .. } = lighting.medium;
    if !(has_fog || has_glow || has_beams) {
        return Ok(());
    }
    let has_shafts =
        frame.settings.has_shafts() && frame.scene.lights.casting.first().is_some_and(|first| first.is_directional());
    let shafts = has_shafts.then(|| shafts(graph, frame, gbuffer, lighting)).transpose()?;
    let beams = has_beams.then(|| beams(graph, frame, gbuffer, lighting)).transpose()?;
    let [shafts, beams] = [shafts, beams].map(|image| image.as_ref().unwrap_or(&frame.placeholders.texture).nearest());
    let shader = shaders::Fog {
        view: frame.view.uniform(),
        depths: gbuffer.depth.nearest(),
        shafts,
        beams,
        has_shafts,
        ambient: lighting.ambient.clone(),
        medium: lighting.medium.clone(),
    };
    let mut pass = RasterPass::new("fog").color(&gbuffer.hdr, Load::Keep);
    pass.draw_fullscreen(
        shader,
        RasterState { blend: Some(Blend { destination: BlendFactor::SRC_ALPHA, ..Blend::ADD }), ..RasterState::PLAIN },
    );
    graph.raster(pass)
}

fn shafts(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<Image> {
    let (view, extents) = (frame.view, frame.scene.now.extents);
    let sunlit = graph.image("fog.shafts", ImageDesc::target(view.size, Format::R8_UNORM))?;
    let shader = shaders::Shafts {
        view: view.uniform(),
        depths: gbuffer.depth.nearest(),
        steps: frame.settings.fog_shaft_steps,
        farthest: SHAFT_REACH * extents.still_casters.union(extents.moving_casters).farthest_from(view.camera.eye),
        lights: frame.scene.lights.inputs.clone(),
        shadows: lighting.anywhere.shadows.clone(),
    };
    graph.fullscreen("fog.shafts", shader, &sunlit)?;
    bilateral_blur(graph, "fog.shafts.blur", &sunlit, &gbuffer.depth).map(|()| sunlit)
}

fn beams(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<Image> {
    let added = graph.image("fog.beams", ImageDesc::target(frame.view.size, HDR_FORMAT))?;
    let shader = shaders::LampBeams {
        view: frame.view.uniform(),
        depths: gbuffer.depth.nearest(),
        lights: frame.scene.lights.inputs.clone(),
        shadows: lighting.anywhere.shadows.clone(),
        ambient: lighting.ambient.clone(),
        medium: lighting.medium.clone(),
    };
    graph.fullscreen("fog.beams", shader, &added)?;
    bilateral_blur(graph, "fog.beams.blur", &added, &gbuffer.depth).map(|()| added)
}
