//! Soft shadows that are worked out once. For each key along a light's path, ordinary shadow maps from many points on
//! the light are added up in the receivers' second UV sets. A frame only blends two keys.

use ash::vk::{self, Format};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};

use super::casters::Casters;
use super::maps::Maps;
use super::plan::Request;
use crate::asset::{LightKind, pack};
use crate::graph::{Blend, Buffer, GpuError, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::progress::Progress;
use crate::render::context::Frame;
use crate::render::gpu_scene::{BakingInputs, Entry, MAX_LEADING_LIGHTS, Placed};
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders;
use crate::scene::{Baking, facing};
use crate::settings::{Settings, ShadowTechnique};

const LARGEST_ATLAS: u32 = 4096;

/// Of the maps that are added up. Their mean is far smoother than any one of them.
const MAP_SIZE: u32 = 1024;

/// The turn between neighbours in a sunflower, which spreads points evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Default)]
pub struct Lightmaps {
    baked: Option<Baked>,
}

#[derive(Clone, Copy, PartialEq)]
struct MadeFor {
    /// The revision of what stands still, and its edits.
    casters: [u64; 2],
    samples: u32,
    shape: (LightKind, Option<f32>),
}

struct Baked {
    made_for: MadeFor,
    /// The light's number.
    light: usize,
    baking: Baking,
    /// A layer for each key.
    atlas: Image,
    /// Each with the scale and offset of its cell.
    receivers: Vec<(Entry, Vec4)>,
    slots: Buffer,
}

impl Lightmaps {
    /// Once for a frame. It does work only when what stands still has changed.
    pub fn bake(&mut self, graph: &mut Graph, frame: &Frame) -> Result<()> {
        let (scene, kept) = (frame.scene, self.baked.take());
        // Rays give what a lightmap would, since a baked light has a size.
        let is_traced = frame.settings.shadows_technique == ShadowTechnique::Rays;
        let Some(inputs) = scene.baking.as_ref().filter(|_| !is_traced) else { return Ok(()) };
        let mut candidates = scene.lights.casting.iter().filter_map(|it| Some((it, it.lamp.baking?)));
        let (light, baking) = candidates.next().expect("the inputs are those of the first");
        if candidates.next().is_some() {
            frame.warnings.once("only one light can be baked; the others cast ordinary shadows".into());
        }
        let made_for = MadeFor {
            casters: [scene.now.revisions.still, scene.caster_edits],
            samples: frame.settings.lightmap_samples,
            shape: (light.lamp.light.kind, light.lamp.light.range),
        };
        let kept = kept.filter(|baked| baked.made_for == made_for);
        let baked = kept.map_or_else(|| Baked::new(graph, frame, inputs, baking, made_for), Ok)?;
        self.baked = Some(Baked { light: inputs.light, ..baked });
        Ok(())
    }

    /// The baked light's number, and how much of it is hidden at each pixel of a view.
    pub(super) fn blend(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<Option<(usize, Image)>> {
        let (Frame { scene, view, .. }, Some(baked @ Baked { baking, .. })) = (frame, &self.baked) else {
            return Ok(None);
        };
        let progress = (scene.now.time / baking.seconds()).fract() as f32 * baking.key_count() as f32;
        let keys = Vec3::new(progress.floor(), (progress.floor() + 1.0) % baking.key_count() as f32, progress.fract());
        let hidden = graph.image("lightmap.hidden", ImageDesc::target(view.size, Format::R8_UNORM))?;
        let mut pass = gbuffer.pass_onto("lightmap.blend", &hidden, Load::Clear);
        for (place, &(ref entry, cell)) in (0..).zip(&baked.receivers) {
            let shader = shaders::LightmapBlend {
                view: view.uniform(),
                instances: scene.instances(),
                lightmaps: baked.atlas.bilinear(),
                deform: scene.deform(&entry.key),
                cell,
                keys,
            };
            let state =
                RasterState { depth_test: Some(vk::CompareOp::EQUAL), depth_write: false, ..scene.state(&entry.key) };
            pass.draw(shader, state, scene.geometry(&entry.key, &baked.slots), entry.call(place));
        }
        graph.raster(pass).map(|()| Some((baked.light, hidden)))
    }
}

impl Baked {
    fn new(graph: &mut Graph, frame: &Frame, inputs: &BakingInputs, baking: Baking, made_for: MadeFor) -> Result<Self> {
        let (side, receivers) = lay_out(inputs)?;
        let slots: Vec<_> = receivers.iter().map(|(entry, _)| entry.slot).collect();
        let desc = ImageDesc::target(UVec2::splat(side), Format::R8_UNORM).array(baking.key_count());
        let (atlas, slots) = (graph.persistent_image("lightmaps", desc)?, graph.buffer_with("lightmap.slots", &slots)?);
        let baked = Self { made_for, light: inputs.light, baking, atlas, receivers, slots };

        let settings = Settings {
            shadows_technique: ShadowTechnique::Pcf,
            shadows_size: MAP_SIZE,
            shadows_cascades: 1,
            shadows_pages: 2 * MAX_LEADING_LIGHTS as u32,
            shadows_kernel: 3,
            ..frame.settings.clone()
        };
        let (frame, mut maps) = (&Frame { settings: &settings, ..*frame }, Maps::default());
        let samples = settings.lightmap_samples.next_multiple_of(MAX_LEADING_LIGHTS as u32);
        let mut progress = Progress::new("lightmap key", baking.key_count());
        for (key, &transform) in (0..).zip(&inputs.keys) {
            let at_key = frame.scene.lights.casting[inputs.light].moved_to(transform);
            let points: Vec<_> =
                (0..samples).map(|index| point_on(frame, &at_key, baking.radius.0, index, samples)).collect();
            let tallies = graph.image("lightmap.tallies", ImageDesc::target(desc.size, Format::R16G16_SFLOAT))?;
            for (round, points) in points.chunks(MAX_LEADING_LIGHTS).enumerate() {
                baked.tally(
                    graph,
                    frame,
                    &mut maps,
                    points,
                    &tallies,
                    if round == 0 { Load::Clear } else { Load::Keep },
                )?;
            }
            graph.fullscreen(
                "lightmap.bake",
                shaders::LightmapResolve { tallies: tallies.nearest() },
                &baked.atlas.layer(key),
            )?;
            // Waiting keeps the progress true.
            graph.flush()?;
            progress.advance();
        }
        Ok(baked)
    }

    fn tally(
        &self,
        graph: &mut Graph,
        frame: &Frame,
        maps: &mut Maps,
        points: &[Placed],
        tallies: &Image,
        load: Load,
    ) -> Result<()> {
        let Frame { scene, view, .. } = frame;
        let requests: Vec<_> =
            points.iter().map(|&light| Request { light, casters: Casters::STILL, needs_maps: true }).collect();
        let shadows = maps.render(graph, frame, "lightmap.shadow", &requests)?;
        let lights = scene.lights.with_only(graph, "lightmap.lights", points)?.inputs;
        let mut pass = RasterPass::new("lightmap.bake").color(tallies, load);
        for (place, &(ref entry, cell)) in (0..).zip(&self.receivers) {
            let (lights, shadows) = (lights.clone(), shadows.clone());
            let shader = shaders::LightmapBake {
                view: view.uniform(),
                instances: scene.instances(),
                lights,
                shadows,
                cell,
                keys: Vec3::ZERO,
                deform: scene.deform(&entry.key),
            };
            let state = RasterState {
                vertex_streams: scene.state(&entry.key).vertex_streams,
                blend: Some(Blend::ADD),
                ..RasterState::PLAIN
            };
            pass.draw(shader, state, scene.geometry(&entry.key, &self.slots), entry.call(place));
        }
        graph.raster(pass)
    }
}

/// The atlas's side, and each receiver's cell. What moves receives nothing.
fn lay_out(inputs: &BakingInputs) -> Result<(u32, Vec<(Entry, Vec4)>)> {
    let still = inputs.receivers.iter().filter(|(entry, _)| entry.key.phase.is_opaque() && !entry.key.changes());
    let (entries, sizes): (Vec<_>, Vec<_>) = still.map(|&(entry, texels)| (entry, Vec2::splat(texels as f32))).unzip();
    let Some((side, places)) =
        (64..=LARGEST_ATLAS).step_by(64).find_map(|side| Some((side, pack(&sizes, side as f32)?)))
    else {
        return Err(GpuError::Unsupported(format!(
            "{} lightmaps do not fit in {LARGEST_ATLAS} texels a side",
            sizes.len()
        )));
    };
    let cells = sizes.iter().zip(places).map(|(size, place)| Vec4::new(size.x, size.y, place.x, place.y) / side as f32);
    Ok((side, entries.into_iter().zip(cells).collect()))
}

/// The light, moved to one of `count` points on a disc that faces the casters.
fn point_on(frame: &Frame, light: &Placed, radius: f32, index: u32, count: u32) -> Placed {
    let offset = Vec2::from_angle(GOLDEN_ANGLE * index as f32) * ((index as f32 + 0.5) / count as f32).sqrt() * radius;
    let transform = match light.lamp.light.kind {
        LightKind::Directional => {
            light.transform * Affine3A::from_quat(Quat::from_scaled_axis(offset.map(f32::to_radians).extend(0.0)))
        }
        kind => {
            let to_casters = Casters::STILL.bounds(frame).center() - light.position();
            let axis = if kind == LightKind::Point { to_casters } else { light.direction() };
            Affine3A::from_translation(facing(axis) * offset.extend(0.0)) * light.transform
        }
    };
    light.moved_to(transform)
}
