//! Virtual shadow maps: a map too large to keep is drawn tile by tile through one real map, into the screen mask.
//! Adaptive maps go down a quadtree, and split a tile only if an occlusion query shows that it changed enough pixels.

use ash::vk::Format;
use glam::{UVec2, uvec2};

use super::cascades::Prism;
use super::casters::{Casters, Sought, cull_maps};
use super::mask::MaskChannel;
use super::scissor::Scissor;
use crate::asset::Aabb;
use crate::graph::{Buffer, Graph, ImageDesc, Load, RasterPass, RasterState, Rect, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::passes::geometry::WHERE_DRAWN;
use crate::render::shaders;

/// At the largest `shadows.virtual.tiles`.
const MOST_TILES: usize = 32 * 32;

struct Tile {
    prism: Prism,
    /// In metres.
    texel: f32,
    /// Around the pixels that it can change.
    scissor: Rect,
}

impl Tile {
    /// `None` if it can change none.
    fn in_view(frame: &Frame, prism: Prism) -> Option<Self> {
        let Frame { scene, settings, view, .. } = frame;
        let texel = (prism.view().uvs_per_metre() * settings.shadows_size as f32).recip();
        if view.sees_everything {
            return Some(Self { prism, texel, scissor: Rect::whole(view.size) });
        }
        let (drawn, eye) = (scene.now.extents.drawn.union(scene.levels.bounds()), view.camera.eye);
        let scissor = Scissor {
            clip_from_world: view.projection.clip_from_world.as_dmat4(),
            size: view.size,
            bounds: Aabb { min: drawn.min - eye, max: drawn.max - eye },
            tolerance: view.projection.tolerance.into(),
        };
        // The shader lifts a point by under a texel, and clear of levels of detail.
        let scissor = scissor.around(prism.shadowed_space(eye, (1.0 + view.lod_pixels) * texel))?;
        Some(Self { prism, texel, scissor })
    }
}

/// Returns how many tiles it drew.
pub fn render(graph: &mut Graph, frame: &Frame, light: &Placed, casters: Casters, target: &MaskChannel) -> Result<u32> {
    let (settings, bounds) = (frame.settings, casters.bounds(frame));
    if bounds.is_empty() {
        return Ok(0);
    }
    let is_adaptive = settings.shadows_virtual_adaptive;
    let finest =
        if is_adaptive { settings.shadows_virtual_tiles.next_power_of_two() } else { settings.shadows_virtual_tiles };
    let whole = Prism::whole(frame, bounds, light.direction(), finest * settings.shadows_size);
    let mut side = if is_adaptive { 1 } else { finest };
    let (mut places, mut drawn): (Vec<_>, _) = (grid(side).collect(), 0);
    loop {
        let in_view = places.iter().filter_map(|&place| Some((place, Tile::in_view(frame, whole.tile(place, side))?)));
        let tiles: Vec<_>;
        (places, tiles) = in_view.unzip();
        let changes = apply_level(graph, frame, light, casters, &tiles, target)?;
        drawn += tiles.len() as u32;
        if side == finest || places.is_empty() {
            return Ok(drawn);
        }
        // The first tile is always split, since it has nothing to be compared with.
        if side > 1 {
            let counts: Vec<u32> = bytemuck::pod_collect_to_vec(&graph.read_buffer(&changes)?);
            let changed = places.iter().zip(counts).filter(|(_, count)| *count > settings.shadows_virtual_threshold);
            places = changed.map(|(place, _)| *place).collect();
        }
        places = places.iter().flat_map(|place| grid(2).map(move |child| 2 * place + child)).collect();
        side *= 2;
    }
}

/// Returns how many pixels each tile changed. Tiles of one level do not overlap, so one copy of the mask serves all.
fn apply_level(
    graph: &mut Graph,
    frame: &Frame,
    light: &Placed,
    casters: Casters,
    tiles: &[Tile],
    target: &MaskChannel,
) -> Result<Buffer> {
    let (size, MaskChannel { gbuffer, mask, channel }) = (frame.settings.shadows_size, target);
    let changes = graph.buffer::<u32>("virtual.changes", MOST_TILES)?;
    let map = graph.image("virtual.tile", ImageDesc::target(UVec2::splat(size), Format::D32_SFLOAT))?;
    let earlier_mask = graph.image("virtual.earlier_mask", mask.desc())?;
    graph.blit("virtual.apply", mask, &earlier_mask)?;
    let sought = Vec::from_iter(tiles.iter().map(|tile| Sought { casters, view: tile.prism.view(), side: size }));
    cull_maps(graph, frame, "virtual.tile", &sought, |graph, index, list| {
        let (tile, mut pass) = (&tiles[index], RasterPass::new("virtual.tile").depth(&map, Load::Clear));
        list.draw_depth(&mut pass, frame.scene);
        graph.raster(pass)?;
        let shader = shaders::VirtualTile {
            view: frame.view.uniform(),
            depths: gbuffer.depth.nearest(),
            materials: gbuffer.material.nearest(),
            tile: map.nearest(),
            earlier_mask: earlier_mask.nearest(),
            map_from_world: list.view.map_from_world(frame.view.camera.eye),
            to_light: -light.direction(),
            texel: tile.texel,
            channel: *channel,
            caster_error: frame.view.lod_pixels,
            receiver_error: frame.view.projection.tolerance,
        };
        let pass = gbuffer.pass_onto("virtual.apply", mask, Load::Keep).within(tile.scissor);
        let mut pass = pass.count_samples(&changes.slice::<u32>(index..index + 1));
        pass.draw_fullscreen(shader, RasterState { color_mask: target.color_mask(), ..WHERE_DRAWN });
        graph.raster(pass)
    })?;
    Ok(changes)
}

fn grid(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side * side).map(move |index| uvec2(index % side, index / side))
}
