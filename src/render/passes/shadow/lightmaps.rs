//! Soft shadows that are worked out once. For each key along a light's path, ordinary shadow maps from many points on
//! the light are added up in the receivers' second UV sets. A frame only blends two keys.

use ash::vk::{self, Format};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};
use hecs::Entity;

use super::casters::Casters;
use super::maps::{Maps, Request};
use crate::asset::{LightKind, pack};
use crate::graph::{Blend, Buffer, GpuError, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::progress::Progress;
use crate::render::context::Frame;
use crate::render::passes::geometry::GBuffer;
use crate::render::passes::lights::{Lights, MAX_CASTING_LIGHTS, Placed};
use crate::render::shaders;
use crate::render::store::Entry;
use crate::scene::{Baking, Lightmapped, Moves, facing};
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

struct Baked {
    /// The revision of what stands still, and the samples for each key.
    made_for: (u64, u32),
    /// A layer for each key.
    atlas: Image,
    /// Each with the scale and offset of its cell.
    receivers: Vec<(Entry, Vec4)>,
    slots: Buffer,
}

impl Lightmaps {
    /// The baked light's index, and how much of it is hidden at each pixel.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        lights: &Lights,
        gbuffer: &GBuffer,
    ) -> Result<Option<(usize, Image)>> {
        let mut candidates =
            lights.casting.iter().enumerate().filter_map(|(index, it)| Some((index, it, it.lamp.baking?)));
        let Some((index, light, baking)) = candidates.next() else {
            self.baked = None;
            return Ok(None);
        };
        if candidates.next().is_some() {
            frame.warnings.once("only one light can be baked; the others cast ordinary shadows".into());
        }
        let Frame { store, view, scene, settings, .. } = frame;
        let made_for = (scene.world().revisions.still, settings.lightmap_samples);
        let kept = self.baked.take().filter(|baked| baked.made_for == made_for);
        let baked = self.baked.insert(kept.map_or_else(|| Baked::new(graph, frame, light, baking, made_for), Ok)?);

        let progress = (scene.world().time / baking.seconds()).fract() as f32 * baking.key_count() as f32;
        let keys = Vec3::new(progress.floor(), (progress.floor() + 1.0) % baking.key_count() as f32, progress.fract());
        let hidden = graph.image("lightmap.hidden", ImageDesc::target(view.size, Format::R8_UNORM))?;
        let mut pass = gbuffer.pass_onto("lightmap.blend", &hidden, Load::Clear);
        for (place, &(ref entry, cell)) in (0..).zip(&baked.receivers) {
            let shader = shaders::LightmapBlend {
                view: view.uniform(),
                instances: store.instances(),
                lightmaps: baked.atlas.bilinear(),
                deform: store.deform(&entry.key),
                cell,
                keys,
            };
            let state =
                RasterState { depth_test: Some(vk::CompareOp::EQUAL), depth_write: false, ..store.state(&entry.key) };
            pass.draw(shader, state, store.geometry(&entry.key, &baked.slots), entry.call(place));
        }
        graph.raster(pass).map(|()| Some((index, hidden)))
    }
}

impl Baked {
    fn new(graph: &mut Graph, frame: &Frame, light: &Placed, baking: Baking, made_for: (u64, u32)) -> Result<Self> {
        let (side, receivers) = lay_out(frame)?;
        let slots: Vec<_> = receivers.iter().map(|(entry, _)| entry.slot).collect();
        let desc = ImageDesc::target(UVec2::splat(side), Format::R8_UNORM).array(baking.key_count());
        let (atlas, slots) = (graph.persistent_image("lightmaps", desc)?, graph.buffer_with("lightmap.slots", &slots)?);
        let baked = Self { made_for, atlas, receivers, slots };

        let settings = Settings {
            shadows_technique: ShadowTechnique::Pcf,
            shadows_size: MAP_SIZE,
            shadows_cascades: 1,
            shadows_kernel: 3,
            ..frame.settings.clone()
        };
        let (frame, mut maps) = (&Frame { settings: &settings, ..*frame }, Maps::default());
        let samples = settings.lightmap_samples.next_multiple_of(MAX_CASTING_LIGHTS as u32);
        let mut progress = Progress::new("lightmap key", baking.key_count());
        for key in 0..baking.key_count() {
            let time = baking.seconds() * f64::from(key) / f64::from(baking.key_count());
            let at_key = Placed { transform: frame.scene.world().transform_at(light.entity, time), ..*light };
            let points: Vec<_> =
                (0..samples).map(|index| point_on(frame, &at_key, baking.radius.0, index, samples)).collect();
            let tallies = graph.image("lightmap.tallies", ImageDesc::target(desc.size, Format::R16G16_SFLOAT))?;
            for (round, points) in points.chunks(MAX_CASTING_LIGHTS).enumerate() {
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
            // Waiting keeps the progress true, and each submission short.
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
        let Frame { store, view, .. } = frame;
        let requests: Vec<_> =
            points.iter().map(|&light| Request { light, casters: Casters::STILL, needs_maps: true }).collect();
        let shadows = maps.render(graph, frame, "lightmap.shadow", &requests)?;
        let lights = Lights::only(points.to_vec(), view.camera.eye).upload(graph, frame, "lightmap.lights")?;
        let mut pass = RasterPass::new("lightmap.bake").color(tallies, load);
        for (place, &(ref entry, cell)) in (0..).zip(&self.receivers) {
            let (lights, shadows) = (lights.clone(), shadows.clone());
            let shader = shaders::LightmapBake {
                view: view.uniform(),
                instances: store.instances(),
                lights,
                shadows,
                cell,
                keys: Vec3::ZERO,
                deform: store.deform(&entry.key),
            };
            let state = RasterState {
                vertex_streams: store.state(&entry.key).vertex_streams,
                blend: Some(Blend::ADD),
                ..RasterState::PLAIN
            };
            pass.draw(shader, state, store.geometry(&entry.key, &self.slots), entry.call(place));
        }
        graph.raster(pass)
    }
}

/// The atlas's side, and each receiver's cell. What moves receives nothing.
fn lay_out(frame: &Frame) -> Result<(u32, Vec<(Entry, Vec4)>)> {
    let mut receivers = frame.scene.world().ecs.query::<(Entity, &Lightmapped)>().without::<&Moves>();
    let listed = |(entity, texels): (_, &Lightmapped)| {
        Some((frame.store.entry_of(frame.scene, entity)?, Vec2::splat(texels.0 as f32)))
    };
    let (entries, sizes): (Vec<_>, Vec<_>) = receivers
        .iter()
        .filter_map(listed)
        .filter(|(entry, _)| entry.key.phase.is_opaque() && !entry.key.changes())
        .unzip();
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
    Placed { transform, ..*light }
}
