//! Depth maps: cascades for directional lights, one map for a spot light, and a cube for a point light.

use std::ops::Range;

use ash::vk::{self, Format};
use glam::UVec2;

use super::casters::Casters;
use super::views::{self, MapView};
use super::{cascades, tints, variance};
use crate::graph::{Graph, Image, ImageDesc, Result, SamplerDesc};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::shaders::shadows_glsl::{HARD, PCF, VARIANCE};
use crate::render::shaders::{Caster, ShadowInputs, ShadowViews};
use crate::scene::Revisions;
use crate::settings::ShadowTechnique;

pub struct Request {
    pub light: Placed,
    pub casters: Casters,
    pub needs_maps: bool,
}

#[derive(Default)]
pub struct Maps {
    flat: Option<Layers>,
    cubes: Option<Layers>,
}

impl Maps {
    /// Draws the maps that are out of date.
    pub fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        requests: &[Request],
    ) -> Result<ShadowInputs> {
        let Frame { settings, placeholders, .. } = frame;
        let (size, cube_size) = (settings.shadows_size, settings.shadows_size / 2);
        let mut views = ShadowViews {
            caster_error: frame.view.lod_pixels,
            receiver_error: frame.view.projection.tolerance,
            casters: [Caster { cube: -1, tint: -1, ..Caster::default() }; _],
            texel_uv: 1.0 / size as f32,
            cube_texel: 2.0 / cube_size as f32,
            bleed: settings.shadows_bleed_control,
            ..ShadowViews::default()
        };
        let (mut flat, mut faces, mut tinted) = (Vec::new(), Vec::new(), Vec::new());
        for (Request { light, casters, needs_maps }, caster) in requests.iter().zip(&mut views.casters) {
            let bounds = casters.bounds(frame);
            (caster.first_map, caster.far) = (flat.len() as u32, views::reach(light, Casters::ALL.bounds(frame)));
            if tints::applies_to(frame, light) {
                caster.tint = tinted.len() as i32;
                tinted.push(MapView::of_cube(light, caster.far));
            }
            if !needs_maps || bounds.is_empty() {
                continue;
            }
            if light.is_directional() {
                flat.extend(
                    cascades::fit(frame, bounds, light.direction()).iter().map(|prism| (prism.view(size), *casters)),
                );
            } else if let Some(view) = MapView::of_spot(frame, light, caster.far) {
                flat.push((view, *casters));
            } else {
                caster.cube = faces.len() as i32 / 6;
                faces.extend(MapView::of_cube(light, caster.far).map(|view| (view, *casters)));
            }
            caster.map_count = flat.len() as u32 - caster.first_map;
        }
        views.maps.iter_mut().zip(&flat).for_each(|(map, (view, _))| *map = view.lookup(frame.view.camera.eye));

        let filter = match settings.shadows_technique {
            ShadowTechnique::Hard => HARD,
            ShadowTechnique::Variance => VARIANCE,
            _ => PCF,
        };
        let square = |side| ImageDesc::target(UVec2::splat(side), Format::D32_SFLOAT);
        Layers::update(&mut self.flat, graph, frame, name, square(size).array(flat.len() as u32), &flat)?;
        Layers::update(
            &mut self.cubes,
            graph,
            frame,
            &format!("{name}.cube"),
            square(cube_size).cube_array(faces.len() as u32 / 6),
            &faces,
        )?;
        let taps = if filter == HARD { SamplerDesc::NEAREST } else { SamplerDesc::BILINEAR };
        let comparing = SamplerDesc { compare: Some(vk::CompareOp::GREATER_OR_EQUAL), ..taps };
        let depths = |layers: &Option<Layers>| Some(layers.as_ref()?.depths.clone());
        let moments = |layers: &Option<Layers>| layers.as_ref()?.moments.clone();
        let or = |image: Option<Image>, unused: &Image| image.unwrap_or_else(|| unused.clone());
        Ok(ShadowInputs {
            flat_maps: or(depths(&self.flat), &placeholders.flat_maps),
            cube_maps: or(depths(&self.cubes), &placeholders.cube_maps),
            flat_moments: or(moments(&self.flat), &placeholders.array),
            cube_moments: or(moments(&self.cubes), &placeholders.cube_array),
            tints: or(tints::render(graph, frame, &tinted)?, &placeholders.cube_array),
            comparing,
            blending_moments: if filter == VARIANCE { variance::sampler(graph, frame) } else { SamplerDesc::NEAREST },
            shadow_views: graph.stream(&[views])?,
            filter,
            kernel: settings.odd_kernel(),
            has_flat_maps: !flat.is_empty(),
            has_cascades: views.casters.iter().any(|caster| caster.map_count > 1),
            has_cube_maps: !faces.is_empty(),
            has_tints: !tinted.is_empty(),
        })
    }
}

/// What a layer was drawn from.
#[derive(Clone, Copy)]
struct Content {
    view: MapView,
    casters: Casters,
    revisions: Revisions,
    edits: u64,
    has_moving_casters: bool,
    lod_pixels: f32,
}

impl Content {
    fn is_same_as(&self, other: &Self) -> bool {
        let nothing_moved =
            self.revisions.casters == other.revisions.casters || !(self.has_moving_casters || other.has_moving_casters);
        (self.view, self.casters, self.revisions.structure) == (other.view, other.casters, other.revisions.structure)
            && (self.lod_pixels, self.edits) == (other.lod_pixels, other.edits)
            && nothing_moved
    }
}

/// An array of flat maps, or of cubes.
struct Layers {
    depths: Image,
    moments: Option<Image>,
    contents: Vec<Option<Content>>,
    /// That the moments are blurred by.
    kernel: Option<u32>,
}

impl Layers {
    fn update(
        kept: &mut Option<Self>,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        desc: ImageDesc,
        views: &[(MapView, Casters)],
    ) -> Result<()> {
        let (settings, now) = (frame.settings, &frame.scene.now);
        let kernel = (settings.shadows_technique == ShadowTechnique::Variance).then(|| settings.odd_kernel());
        // Spare layers stay, so that a moving camera does not keep replacing the array.
        let fits =
            |old: &Self| old.depths.size() == desc.size && old.contents.len() >= views.len() && old.kernel == kernel;
        let layers = match kept.take().filter(fits) {
            _ if views.is_empty() => return Ok(()),
            Some(layers) => kept.insert(layers),
            None => kept.insert(Self {
                depths: graph.persistent_image(&format!("{name}.maps"), desc)?,
                moments: kernel
                    .map(|_| graph.persistent_image(&format!("{name}.moments"), variance::like(desc)))
                    .transpose()?,
                contents: vec![None; views.len()],
                kernel,
            }),
        };
        let per_map = if desc.view_type == vk::ImageViewType::CUBE_ARRAY { 6 } else { 1 };
        for first in (0..views.len() as u32).step_by(per_map) {
            let (map, mut is_stale): (Range<u32>, _) = (first..first + per_map as u32, false);
            let pass = format!("{name}.{}", first / per_map as u32);
            for layer in map.clone() {
                let (view, casters) = views[layer as usize];
                let has_moving_casters = view.touches(now.extents.moving_casters);
                let (revisions, edits, lod_pixels) = (now.revisions, frame.scene.caster_edits, frame.view.lod_pixels);
                let content = Content { view, casters, revisions, edits, has_moving_casters, lod_pixels };
                if !layers.contents[layer as usize]
                    .replace(content)
                    .is_some_and(|old| settings.shadows_cache && old.is_same_as(&content))
                {
                    casters.draw_depth(graph, frame, &pass, &view, &layers.depths.layer(layer))?;
                    is_stale = true;
                }
            }
            if let Some(moments) = layers.moments.as_ref().filter(|_| is_stale) {
                variance::blur(graph, frame, &layers.depths, moments, map, views[first as usize].0.is_perspective)?;
            }
        }
        Ok(())
    }
}
