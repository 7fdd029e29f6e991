//! `transparency=exact`. One pass finds each pixel's nearest transparent depths, a second shades each surface into the
//! slot that has its depth, and a third lays the slots over the opaque scene. `lib/layer.glsl` has the formats.

use ash::vk::{CullModeFlags, Format, ImageUsageFlags as Usage};
use glam::{Affine3A, UVec2, Vec2, Vec4Swizzles};

use super::forward;
use super::lighting::Lighting;
use super::mips::draw_mips;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Rect, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Phase, RunKey, Single};
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::{self, GBuffer, Visible};
use crate::render::shaders::layer_resolve_frag::BENDING_ROUNDS;
use crate::render::shaders::{self, LayerInputs};

/// For each pixel: its claims, its tail with its depth, and a copy of the opaque scene; and then each slot.
const FIXED_BYTES: u64 = 32;
const SLOT_BYTES: u64 = 12;

/// With glass that bends the view, also two images with their mips, and more in each slot: twice that with dispersion.
const BENDING_BYTES: u64 = 22;
const BEND_BYTES: u64 = 4;

/// The transparent instances in view.
struct InView {
    area: Rect,
    has_water: bool,
    refracts: bool,
}

pub fn no_layers(frame: &Frame) -> LayerInputs {
    let unused = || frame.placeholders.integer_array.clone();
    LayerInputs {
        layer_claims: unused(),
        layer_depths: unused(),
        layer_colors: unused(),
        layer_tails: frame.placeholders.array.clone(),
        has_transparent_layers: false,
    }
}

/// Returns the layers, for what is drawn among them afterwards.
pub fn transparent_layers(
    graph: &mut Graph,
    frame: &Frame,
    (gbuffer, visible): (&GBuffer, &Visible),
    lighting: &Lighting,
    probe: Option<&Image>,
) -> Result<LayerInputs> {
    let Some(InView { area, has_water, refracts }) = InView::of(frame) else { return Ok(no_layers(frame)) };
    let Frame { scene, view, .. } = *frame;
    let has_bends = has_bends(frame);
    let count = slot_count(frame, has_bends);
    let mut words = |name, size, format, layers| {
        let usage = Usage::SAMPLED | Usage::STORAGE | Usage::COLOR_ATTACHMENT;
        graph.image(name, ImageDesc { usage, ..ImageDesc::target(size, format).array(layers) })
    };
    let layer_claims = words("layers.claims", view.size, Format::R32_UINT, 1)?;
    let layer_depths = words("layers.depths", view.size, Format::R32_UINT, count + 1)?;
    let layer_colors = words("layers.colors", view.size, Format::R32G32_UINT, count)?;
    let (bends_size, has_spreads) = (if has_bends { view.size } else { UVec2::ONE }, scene.has_dispersion());
    let bends = words("layers.bends", bends_size, Format::R32_UINT, count << u32::from(has_spreads))?;
    let layer_tails = graph.image("layers.tails", ImageDesc::target(view.size, HDR_FORMAT).array(2))?;
    let layers = LayerInputs { layer_claims, layer_depths, layer_colors, layer_tails, has_transparent_layers: true };
    find_depths(graph, frame, (gbuffer, visible), &layers, area)?;

    let backdrop = has_water.then(|| forward::backdrop(graph, gbuffer)).transpose()?;
    let pass = gbuffer.pass_onto("forward.see_through", &layers.layer_tails.layer(0), Load::Clear);
    let mut pass = pass.color(&layers.layer_tails.layer(1), Load::Clear).within(area);
    for (key, geometry, call) in visible.runs(scene, |key| key.phase.is_transparent()) {
        let own = forward::shader(frame, lighting, key, backdrop.as_ref(), probe);
        let shader = shaders::LayerColor {
            depths: layers.layer_depths.clone(),
            claims: layers.layer_claims.clone(),
            colors: layers.layer_colors.clone(),
            bends: bends.clone(),
            has_bends,
            has_spreads,
            refracts: scene.refracts(key),
            view: own.view,
            backdrop: own.backdrop,
            probe: own.probe,
            has_probe: own.has_probe,
            is_blended: own.is_blended,
            lights: own.lights,
            shadows: own.shadows,
            ambient: own.ambient,
            indirect: own.indirect,
            medium: own.medium,
            screen: own.screen,
            clusters: own.clusters,
            material: own.material,
            instances: own.instances,
            deform: own.deform,
        };
        pass.draw(shader, RasterState { blend: Some(Blend::ADD), ..state(frame, key) }, geometry, call);
    }
    graph.raster(pass)?;
    resolve(graph, frame, gbuffer, &layers, (&bends, refracts), area).map(|()| layers)
}

/// Afterwards, focus and motion vectors take the nearest glass for the pixel's surface.
pub fn glass_depth(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, visible: &Visible) -> Result<()> {
    let (scene, mut pass) = (frame.scene, RasterPass::new("layers.glass_depth").depth(&gbuffer.depth, Load::Keep));
    for (key, geometry, call) in visible.runs(scene, |key| key.phase == Phase::Transmissive) {
        let (material, state) = (frame.material(key), scene.state(key));
        geometry::draw_depth(&mut pass, scene, &frame.view.projection, key, material, state, (geometry, call));
    }
    graph.raster_unless_empty(pass)
}

/// The scene decides, so that the camera changes no pipeline.
fn has_bends(Frame { scene, .. }: &Frame) -> bool {
    scene.batches.runs.iter().any(|run| scene.refracts(&run.key))
}

fn slot_count(frame: &Frame, has_bends: bool) -> u32 {
    let (settings, size, bends) = (frame.settings, frame.view.size, u64::from(has_bends));
    let per_pixel = (u64::from(settings.transparency_mib) << 20) / size.as_u64vec2().element_product();
    let per_slot = SLOT_BYTES + (bends + u64::from(frame.scene.has_dispersion())) * BEND_BYTES;
    let fitting = per_pixel.saturating_sub(FIXED_BYTES + bends * BENDING_BYTES) / per_slot;
    let count = fitting.clamp(1, settings.transparency_layers.into()) as u32;
    if count < settings.transparency_layers {
        let UVec2 { x, y } = size;
        frame.warnings.once(format!(
            "at {x}x{y}, `transparency.mib` keeps the nearest {count} transparent layers in order, and mixes the rest"
        ));
    }
    count
}

fn state(frame: &Frame, key: &RunKey) -> RasterState {
    let own = frame.scene.state(key);
    let cull_mode = if frame.scene.is_volume(key) { CullModeFlags::BACK } else { own.cull_mode };
    RasterState { depth_write: false, cull_mode, ..own }
}

fn find_depths(
    graph: &mut Graph,
    frame: &Frame,
    (gbuffer, visible): (&GBuffer, &Visible),
    layers: &LayerInputs,
    area: Rect,
) -> Result<()> {
    // A pixel without claims reads nothing else.
    graph.raster(RasterPass::new("layers.clear").color(&layers.layer_claims.layer(0), Load::Clear))?;
    for slot in 0..layers.layer_depths.desc().layers {
        graph.raster(
            RasterPass::new("layers.clear").color(&layers.layer_depths.layer(slot), Load::Clear).within(area),
        )?;
    }
    let (scene, mut pass) =
        (frame.scene, RasterPass::new("layers.depths").depth(&gbuffer.depth, Load::ReadOnly).within(area));
    for (key, geometry, call) in visible.runs(scene, |key| key.phase.is_transparent()) {
        let (view, depths, instances, deform) =
            (frame.view.uniform(), layers.layer_depths.clone(), scene.instances(), scene.deform(key));
        let (material, state, is_blended) = (frame.material(key), state(frame, key), key.phase == Phase::Blended);
        if is_blended || scene.has_holes(key) || material.fades_near_camera {
            pass.draw(
                shaders::LayerCutOut { view, depths, is_blended, material, instances, deform },
                state,
                geometry,
                call,
            );
        } else {
            pass.draw(shaders::LayerWhole { view, depths, instances, deform }, state, geometry, call);
        }
    }
    graph.raster(pass)
}

fn resolve(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    layers: &LayerInputs,
    (bends, is_bent_in_view): (&Image, bool),
    area: Rect,
) -> Result<()> {
    let desc = ImageDesc::target(frame.view.size, HDR_FORMAT);
    let opaque = graph.image("layers.opaque", desc)?;
    let mut pass = RasterPass::new("layers.resolve").color(&opaque, Load::DontCare).within(area);
    pass.draw_fullscreen(shaders::Resample { source: gbuffer.hdr.nearest() }, RasterState::PLAIN);
    graph.raster(pass)?;
    let mut shader = shaders::LayerResolve {
        view: frame.view.uniform(),
        opaque: gbuffer.hdr.clone(),
        bends: bends.clone(),
        behind_glass: frame.placeholders.texture.clone(),
        has_bends: has_bends(frame),
        has_spreads: frame.scene.has_dispersion(),
        layers: layers.clone(),
        skipped: 0,
    };
    for skipped in (1..=BENDING_ROUNDS).rev().filter(|_| is_bent_in_view) {
        let behind = graph.image(&format!("layers.behind_glass.{skipped}"), desc.with_all_mips())?;
        graph.fullscreen("layers.behind_glass", shaders::LayerResolve { skipped, ..shader.clone() }, &behind.mip(0))?;
        draw_mips(graph, "layers.behind_glass", &behind)?;
        shader.behind_glass = behind;
    }
    let mut pass = RasterPass::new("layers.resolve").color(&gbuffer.hdr, Load::Keep).within(area);
    pass.draw_fullscreen(shaders::LayerResolve { opaque, ..shader }, RasterState::PLAIN);
    graph.raster(pass)
}

impl InView {
    fn of(frame: &Frame) -> Option<Self> {
        let Frame { scene, view, .. } = *frame;
        let seen = Vec::from_iter(scene.transparent.iter().filter(|it| view.sees(it.bounds, &it.transform)));
        // Particles and arcs have one pipeline for scenes with layers, so they get some even if those are empty.
        let has_readers = !(scene.now.emitters.is_empty() && scene.now.arcs.is_empty());
        let empty = (has_readers && !scene.transparent.is_empty()).then_some(Rect::whole(UVec2::ONE));
        Some(Self {
            area: area_around(frame, seen.iter().copied()).or(empty)?,
            has_water: !scene.now.waters.is_empty() && seen.iter().any(|single| scene.may_be_water(&single.entry.key)),
            refracts: seen.iter().any(|single| scene.refracts(&single.entry.key)),
        })
    }
}

/// The pixels that those instances may cover.
pub fn area_around<'a>(frame: &Frame, singles: impl Iterator<Item = &'a Single>) -> Option<Rect> {
    let size = frame.view.size;
    let [low, high] = singles.map(|single| on_screen(frame, single)).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    // Lines and points reach a pixel further than their boxes.
    let pixels = |clip: Vec2, margin: f32| ((0.5 * clip + 0.5) * size.as_vec2() + margin).as_uvec2();
    let (corner, end) = (pixels(low, -1.0).min(size - 1), pixels(high, 2.0).clamp(UVec2::ONE, size));
    Some(Rect { corner, size: end.saturating_sub(corner).max(UVec2::ONE) })
}

/// The corners of a rectangle around it, from -1 to 1.
fn on_screen(frame: &Frame, single: &Single) -> [Vec2; 2] {
    let (view, mut around) = (frame.view, [Vec2::MAX, Vec2::MIN]);
    let placed = Affine3A::from_translation(-view.camera.eye) * single.transform;
    for corner in single.bounds.corners() {
        let clip = view.projection.clip_from_world * placed.transform_point3(corner).extend(1.0);
        if clip.w <= 0.0 || !clip.is_finite() {
            return [Vec2::NEG_ONE, Vec2::ONE];
        }
        around = [around[0].min(clip.xy() / clip.w), around[1].max(clip.xy() / clip.w)];
    }
    around
}
