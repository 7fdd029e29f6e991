//! Motion vectors: the camera's for every pixel, and over those the vectors of whatever moves by itself.

use ash::vk::{BlendFactor, BlendOp, CompareOp};
use glam::{DVec2, Mat4, Vec3};

use super::HDR_FORMAT;
use super::geometry::Visible;
use super::light::{back_to_front, is_submerged};
use crate::graph::{Blend, Buffer, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{LastFrame, MovingDraw, Phase, RunKey};
use crate::render::shaders::{self, MotionViews};
use crate::settings::ViewMode;

/// For what shows other things, or changes its looks, in ways that its vectors do not tell.
const WATER: f32 = 0.5;
const GLASS: f32 = 0.3;
const QUAKE_LEVELS: f32 = 0.2;

/// Cumulus is seen about this many metres above its base.
const CLOUD_DEPTH: f32 = 300.0;

/// Reactivity only ever grows.
const REPLACE: Blend = Blend { source: BlendFactor::ONE, destination: BlendFactor::ZERO, alpha_op: BlendOp::MAX };
const MARK: Blend = Blend { source: BlendFactor::ZERO, destination: BlendFactor::ONE, ..REPLACE };

/// What a view has drawn.
pub struct Drawn<'a> {
    pub depth: &'a Image,
    pub visible: &'a Visible,
    /// See `Environment::draw_background`.
    pub clouds: Option<&'a Image>,
    /// The light before and after particles, arcs and flares, which have no vectors.
    pub glow: Option<[&'a Image; 2]>,
}

/// A copy of the light so far, if the vectors will need one.
pub fn before_glow(graph: &mut Graph, frame: &Frame, hdr: &Image) -> Result<Option<Image>> {
    let now = &frame.scene.now;
    let has_flares = now.lamps.iter().any(|it| it.lamp.flare.is_some());
    if frame.scene.last.is_none() || (now.emitters.is_empty() && now.arcs.is_empty() && !has_flares) {
        return Ok(None);
    }
    let copy = graph.image("motion.before_glow", ImageDesc::target(hdr.size(), HDR_FORMAT))?;
    graph.blit("motion", hdr, &copy).map(|()| Some(copy))
}

/// `None` unless the scene keeps its last frame.
pub fn vectors(graph: &mut Graph, frame: &Frame, drawn: Drawn) -> Result<Option<Image>> {
    let (Frame { scene, settings, view, .. }, unused) = (*frame, &frame.placeholders.texture);
    let Some(last) = &scene.last else { return Ok(None) };
    let (views, elapsed) = (motion_views(graph, frame, last)?, scene.now.time - last.time);
    let motion = graph.image("motion", ImageDesc::target(view.size, HDR_FORMAT))?;
    let mut pass = RasterPass::new("motion").color(&motion, Load::DontCare).depth(drawn.depth, Load::ReadOnly);

    let wind = DVec2::from_angle(f64::from(settings.clouds_direction).to_radians()) * f64::from(settings.clouds_wind);
    let [before_glow, after_glow] = drawn.glow.unwrap_or([unused; 2]).map(Image::nearest);
    let shader = shaders::CameraMotion {
        view: view.uniform(),
        views: views.clone(),
        depths: drawn.depth.nearest(),
        cloud_layer: drawn.clouds.unwrap_or(unused).nearest(),
        before_glow,
        after_glow,
        has_clouds: drawn.clouds.is_some(),
        has_glow: drawn.glow.is_some(),
        cloud_drift: Vec3::new(wind.x as f32, 0.0, wind.y as f32) * elapsed as f32
            / (settings.clouds_height + CLOUD_DEPTH),
        least_reactivity: match () {
            _ if is_submerged(frame) => WATER,
            _ if !scene.levels.is_empty() => QUAKE_LEVELS,
            _ => 0.0,
        },
    };
    pass.draw_fullscreen(shader, RasterState::PLAIN);

    let is_wanted = |key: &RunKey| key.phase == Phase::Transmissive || (key.changes() && frame.is_in_gbuffer(key));
    for (key, geometry, call) in drawn.visible.runs(scene, is_wanted) {
        let MovingDraw { last, state, geometry } = scene.in_last_frame(last, key, geometry);
        let shader = shaders::MeshMotion {
            view: view.uniform(),
            views: views.clone(),
            instances: scene.instances(),
            deform: scene.deform(key),
            last,
            reactivity: match key.phase {
                _ if scene.has_waves(key) => WATER,
                Phase::Transmissive => GLASS,
                _ => 0.0,
            },
        };
        // A relief's polygon lies in front of its depth.
        let compare = if scene.is_relief(key) { CompareOp::GREATER_OR_EQUAL } else { CompareOp::EQUAL };
        let state = RasterState { depth_test: Some(compare), depth_write: false, blend: Some(REPLACE), ..state };
        pass.draw(shader, state, geometry, call);
    }
    add_blended(graph, frame, &mut pass, last, &views, drawn.depth)?;
    graph.raster(pass).map(|()| Some(motion))
}

/// Each takes over the pixels that it mostly covers, and marks those where it slides over what shows through it.
fn add_blended(
    graph: &mut Graph,
    frame: &Frame,
    pass: &mut RasterPass,
    last: &LastFrame,
    views: &Buffer,
    depth: &Image,
) -> Result<()> {
    let (scene, mut entries) = (frame.scene, back_to_front(frame));
    entries.retain(|entry| entry.key.phase == Phase::Blended && frame.settings.view == ViewMode::Final);
    if entries.is_empty() {
        return Ok(());
    }
    let slots = graph.stream(&Vec::from_iter(entries.iter().map(|entry| entry.slot)))?;
    for (takes_over, blend) in [(true, REPLACE), (false, MARK)] {
        let may_slide = |key: &RunKey| key.changes() || last.camera != frame.view.camera || frame.view.sees_everything;
        for (index, entry) in (0..).zip(&entries).filter(|(_, entry)| takes_over || may_slide(&entry.key)) {
            let key = &entry.key;
            let MovingDraw { last, state, geometry } = scene.in_last_frame(last, key, scene.geometry(key, &slots));
            let shader = shaders::BlendedMotion {
                view: frame.view.uniform(),
                views: views.clone(),
                depths: depth.clone(),
                instances: scene.instances(),
                deform: scene.deform(key),
                material: frame.material(key),
                last,
                takes_over: takes_over.into(),
            };
            let state = RasterState { depth_write: false, blend: Some(blend), ..state };
            pass.draw(shader, state, geometry, entry.call(index));
        }
    }
    Ok(())
}

pub fn motion_views(graph: &mut Graph, frame: &Frame, last: &LastFrame) -> Result<Buffer> {
    let (view, camera) = (frame.view, frame.view.camera);
    graph.stream(&[MotionViews {
        clip_from_world: camera.clip_from_relative(view.aspect()),
        last_clip_from_world: last.camera.clip_from_relative(view.aspect())
            * Mat4::from_translation(camera.eye - last.camera.eye),
        half_size: 0.5 * view.full_size.as_vec2() / frame.settings.supersample as f32,
        subject_distance: camera.distance,
        ..Default::default()
    }])
}

/// For `view=motion`.
pub fn show(graph: &mut Graph, motion: &Image) -> Result<Image> {
    let shown = graph.image("motion.shown", ImageDesc::target(motion.size(), HDR_FORMAT))?;
    graph.fullscreen("motion", shaders::ShowMotion { motion: motion.nearest() }, &shown).map(|()| shown)
}
