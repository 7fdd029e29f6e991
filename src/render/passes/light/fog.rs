//! Fog, the shafts that shadows cut into it, and the glow around point lights. `lib/medium.glsl` has the formulas.

use std::f32::consts::PI;

use ash::vk::{BlendFactor, Format};

use super::Lighting;
use super::blur::bilateral_blur;
use crate::asset::LightKind;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::{self, Glow, Medium, MediumInputs, ShadowInputs, shadows_glsl};

/// Shafts are looked for up to this many times the distance of the farthest caster.
const SHAFT_REACH: f32 = 1.5;

pub fn medium(graph: &mut Graph, frame: &Frame) -> Result<MediumInputs> {
    let (settings, sun) = (frame.settings, frame.scene.lights.sun().copied().unwrap_or_default());
    let mut air = Medium {
        to_sun: -sun.direction,
        sun_lux: sun.intensity,
        anisotropy: settings.fog_anisotropy,
        albedo: settings.fog_albedo,
        glow_radius: settings.glow_radius,
        ..Medium::default()
    };
    let (glows, room) =
        (if settings.glow_density > 0.0 { strongest_glows(frame) } else { Vec::new() }, air.glows.len());
    if glows.len() > room {
        frame
            .warnings
            .once(format!("{} point lights would glow; only the {room} brightest at the camera do", glows.len()));
    }
    air.glow_count = glows.len().min(room) as u32;
    air.glows.iter_mut().zip(glows).for_each(|(place, glow)| *place = glow);
    Ok(MediumInputs { air: graph.stream(&[air])?, has_fog: settings.fog_density > 0.0, has_glow: air.glow_count > 0 })
}

/// Puts the air in front of all that is opaque.
pub fn fog(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<()> {
    if !lighting.medium.has_fog && !lighting.medium.has_glow {
        return Ok(());
    }
    let has_shafts =
        frame.settings.has_shafts() && frame.scene.lights.casting.first().is_some_and(|first| first.is_directional());
    let shader = shaders::Fog {
        view: frame.view.uniform(),
        depths: gbuffer.depth.nearest(),
        shafts: if has_shafts {
            shafts(graph, frame, gbuffer, lighting)?.nearest()
        } else {
            frame.placeholders.texture.nearest()
        },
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
        // The steps and the blur soften the shadows already.
        shadows: ShadowInputs { filter: shadows_glsl::HARD, ..lighting.anywhere.shadows.clone() },
    };
    graph.fullscreen("fog.shafts", shader, &sunlit)?;
    bilateral_blur(graph, "fog.shafts.blur", &sunlit, &gbuffer.depth).map(|()| sunlit)
}

fn strongest_glows(frame: &Frame) -> Vec<Glow> {
    let glow = |placed @ Placed { lamp, .. }: &Placed| {
        let position = placed.position() - frame.view.camera.eye;
        let strength = lamp.light.intensity * frame.settings.glow_density / (4.0 * PI);
        (lamp.light.kind == LightKind::Point).then(|| Glow { position, strength, ..Glow::default() })
    };
    let mut glows: Vec<_> = frame.scene.now.lamps.iter().filter_map(glow).collect();
    let brightness = |glow: &Glow| glow.strength.max_element() / glow.position.length();
    glows.sort_by(|a, b| brightness(b).total_cmp(&brightness(a)));
    glows
}
