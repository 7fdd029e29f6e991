//! Shadow maps in one atlas: cascades for a directional light, one map for a spot light, and a cube for other lamps.

use ash::vk;
use glam::Vec3;

use super::cache::Cache;
use super::pages::{MOMENT_FORMAT, PageDesc};
use super::plan::{Plan, Request};
use super::views::Face;
use crate::graph::{Buffer, Graph, Result, SamplerDesc};
use crate::render::context::Frame;
use crate::render::shaders::shadow_maps_glsl::{CUBE_FACES, HARD, PCF, VARIANCE};
use crate::render::shaders::{CasterMaps, ShadowAtlas, ShadowInputs};
use crate::settings::ShadowTechnique;

/// In texels.
const SMALLEST_TINT: u32 = 4;

#[derive(Default)]
pub struct Maps {
    cache: Option<Cache>,
    table: Option<(Buffer, Vec<CasterMaps>)>,
}

impl Maps {
    /// The table gets a row for each request.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        requests: &[Request],
    ) -> Result<ShadowInputs> {
        let (Frame { settings, placeholders, view, .. }, earlier) = (*frame, std::mem::take(self));
        if !requests.iter().any(|request| request.needs_maps) {
            return Ok(no_maps(frame));
        }
        let filter = match settings.shadows_technique {
            ShadowTechnique::Hard => HARD,
            ShadowTechnique::Variance => VARIANCE,
            _ => PCF,
        };
        let plan = Plan::of(frame, requests);
        let deepest = plan.maps.iter().map(|map| map.level).max().unwrap_or(0);
        let tint_side = (2 * settings.shadows_tint_size).max(SMALLEST_TINT << deepest);
        let desc = PageDesc {
            side: plan.page_side,
            kernel: (filter == VARIANCE).then(|| settings.odd_kernel()),
            tint_side: requests.iter().any(|request| request.casters.has_tints()).then_some(tint_side),
        };
        let cache = self.cache.insert(Cache::update(earlier.cache, graph, frame, (name, desc), (&plan, requests))?);

        let rows = rows(frame, requests, &plan, cache);
        let (table, old) = match earlier.table.filter(|(table, _)| table.capacity::<CasterMaps>() >= rows.len()) {
            Some(kept) => kept,
            None => (
                graph.persistent_buffer::<CasterMaps>(&format!("{name}.casters"), rows.len().next_power_of_two())?,
                Vec::new(),
            ),
        };
        graph
            .scatter(&table, rows.iter().copied().enumerate().filter(|(number, row)| old.get(*number) != Some(row)))?;
        let (table, rows) = self.table.insert((table, rows));

        let block = ShadowAtlas {
            page_side: desc.side,
            tint_side,
            bleed: settings.shadows_bleed_control,
            caster_error: view.lod_pixels,
            receiver_error: view.projection.tolerance,
        };
        let wanted = || requests.iter().zip(rows.iter()).filter(|(request, _)| request.needs_maps);
        let suns = || wanted().filter(|(request, _)| request.light.is_directional());
        let has_lamp_with = |count| wanted().any(|(it, row)| !it.light.is_directional() && row.map_count == count);
        let taps = if filter == HARD { SamplerDesc::NEAREST } else { SamplerDesc::BILINEAR };
        Ok(ShadowInputs {
            atlas: graph.stream(&[block])?,
            casters: table.clone(),
            depth_pages: cache.pages.depths.clone(),
            comparing: SamplerDesc { compare: Some(vk::CompareOp::GREATER_OR_EQUAL), ..taps },
            moment_pages: cache.pages.moments.as_ref().unwrap_or(&placeholders.array).clone(),
            blending_moments: if filter == VARIANCE { moment_sampler(graph, frame) } else { SamplerDesc::NEAREST },
            tint_pages: cache.pages.tints.as_ref().unwrap_or(&placeholders.array).clone(),
            filter,
            kernel: settings.odd_kernel(),
            has_sun_maps: suns().next().is_some(),
            has_spot_maps: has_lamp_with(1),
            has_cube_maps: has_lamp_with(CUBE_FACES),
            has_cascades: suns().next().is_some() && settings.shadows_cascades > 1,
            has_tints: desc.tint_side.is_some(),
            may_tint_itself: desc.tint_side.is_some(),
        })
    }
}

pub fn no_maps(frame: &Frame) -> ShadowInputs {
    let placeholders = frame.placeholders;
    ShadowInputs {
        atlas: placeholders.buffer.clone(),
        casters: placeholders.buffer.clone(),
        depth_pages: placeholders.depth_array.clone(),
        comparing: SamplerDesc { compare: Some(vk::CompareOp::GREATER_OR_EQUAL), ..SamplerDesc::NEAREST },
        moment_pages: placeholders.array.clone(),
        blending_moments: SamplerDesc::NEAREST,
        tint_pages: placeholders.array.clone(),
        filter: HARD,
        kernel: 1,
        has_sun_maps: false,
        has_spot_maps: false,
        has_cube_maps: false,
        has_cascades: false,
        has_tints: false,
        may_tint_itself: false,
    }
}

fn rows(frame: &Frame, requests: &[Request], plan: &Plan, cache: &Cache) -> Vec<CasterMaps> {
    let empty = |Request { light, .. }: &Request| {
        let map_count = if light.is_directional() { 0 } else { Face::all_of(light).len() as u32 };
        CasterMaps { right: Vec3::X, uv_scale: 1.0, depth_scale: 1.0, map_count, ..CasterMaps::default() }
    };
    let mut rows = Vec::from_iter(requests.iter().map(empty));
    for (map, held) in plan.maps.iter().zip(&cache.held) {
        let (row, view, clip) = (&mut rows[map.request], &map.view, map.view.clip_from_relative);
        (row.tiles[map.index], row.right) = (held.word(), clip.row(0).truncate().normalize());
        if view.is_perspective {
            (row.uv_scale, row.depth_scale) = (view.uvs_per_metre(), clip.w_axis.z);
        } else {
            row.cascades[map.index] = view.map_from_world(frame.view.camera.eye).w_axis.with_w(view.uvs_per_metre());
            (row.map_count, row.depth_scale) = (map.index as u32 + 1, clip.row(2).truncate().length());
        }
    }
    rows
}

fn moment_sampler(graph: &Graph, frame: &Frame) -> SamplerDesc {
    if graph.device().can_filter(MOMENT_FORMAT) {
        return SamplerDesc::BILINEAR;
    }
    frame.warnings.once("this device cannot filter 32-bit floats, so variance shadows show their texels".into());
    SamplerDesc::NEAREST
}
