//! Shadow maps for directional lights.

mod cascades;

use ash::vk;
use glam::UVec2;

use super::geometry;
use super::light::Lights;
use crate::graph::{Buffer, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result, Sampled, SamplerDesc};
use crate::render::frame::Frame;
use crate::render::shaders::{self, ShadowViews};
use crate::render::store::RunKey;
use crate::render::view::Projection;
use crate::settings::ShadowTechnique;
use cascades::Cascade;

/// Covers the texels that one bilinear comparison reads. Negative, since depth is reversed.
const SLOPE_BIAS: i8 = -1;

/// What `visibility()` in `lib/shadows.glsl` reads.
pub struct Shadows {
    pub technique: ShadowTechnique,
    pub views: Buffer,
    pub maps: Sampled,
}

#[derive(Default)]
pub struct ShadowMaps {
    maps: Option<Image>,
    /// What each layer holds: its box, and the casters' revision.
    contents: Vec<Option<(Cascade, u64)>>,
}

impl ShadowMaps {
    pub fn render(&mut self, graph: &mut Graph, frame: &Frame, lights: &Lights) -> Result<Shadows> {
        let Frame { settings, scene, view, placeholders, .. } = frame;
        let technique = settings.shadows_technique;
        if technique == ShadowTechnique::Off || lights.casting == 0 || scene.stage().extents.casters.is_empty() {
            *self = Self::default();
            let (views, maps) = (placeholders.buffer.clone(), placeholders.shadow_maps.clone());
            return Ok(Shadows { technique: ShadowTechnique::Off, views, maps });
        }
        let by_light: Vec<_> =
            lights.all[..lights.casting].iter().map(|light| cascades::fit(frame, light.direction)).collect();
        let maps = self.maps_for(graph, settings.shadows_size, by_light.iter().map(Vec::len).sum())?;
        let mut views = ShadowViews { texel_uv: 1.0 / settings.shadows_size as f32, ..ShadowViews::default() };
        let mut layer = 0;
        for (light, cascades) in by_light.into_iter().enumerate() {
            (views.first_layers[light], views.cascade_counts[light]) = (layer as u32, cascades.len() as u32);
            for cascade in cascades {
                views.cascades[layer] = cascade.lookup(view.camera.eye, settings.shadows_size);
                let content = Some((cascade, scene.stage().revisions.casters));
                if std::mem::replace(&mut self.contents[layer], content) != content || !settings.shadows_cache {
                    draw_casters(graph, frame, &format!("shadow.{layer}"), &cascade, &maps.layer(layer as u32))?;
                }
                layer += 1;
            }
        }
        let filter = if technique == ShadowTechnique::Hard { SamplerDesc::NEAREST } else { SamplerDesc::BILINEAR };
        let maps = maps.sampled(SamplerDesc { compare: Some(vk::CompareOp::GREATER_OR_EQUAL), ..filter });
        Ok(Shadows { technique, views: graph.stream(&[views])?, maps })
    }

    /// The array only grows, so that a moving camera does not keep replacing it.
    fn maps_for(&mut self, graph: &Graph, size: u32, layers: usize) -> Result<Image> {
        if let Some(maps) = self.maps.as_ref().filter(|maps| maps.size().x == size && self.contents.len() >= layers) {
            return Ok(maps.clone());
        }
        self.contents = vec![None; layers];
        let desc = ImageDesc::target(UVec2::splat(size), vk::Format::D32_SFLOAT).array(layers.max(1) as u32);
        Ok(self.maps.insert(graph.persistent_image("shadow.maps", desc)?).clone())
    }
}

fn draw_casters(graph: &mut Graph, frame: &Frame, name: &str, cascade: &Cascade, target: &Image) -> Result<()> {
    let store = frame.store;
    // Drawn about the cascade's own centre, so that the map does not depend on the camera.
    let projection = Projection::for_depth(graph, cascade.center(), cascade.clip_from_relative(cascade.center()))?;
    let visible = geometry::cull(graph, frame, name, &projection)?;
    let mut pass = RasterPass::new(name).depth(target, Load::Clear);
    let casts = |key: &RunKey| {
        key.casts_shadow && key.phase.is_opaque() && key.topology == vk::PrimitiveTopology::TRIANGLE_LIST
    };
    for (key, geometry, call) in visible.runs(store, casts) {
        // Both sides cast, so open meshes work.
        let state = RasterState {
            cull_mode: vk::CullModeFlags::NONE,
            depth_clamp: true,
            depth_bias_slope: SLOPE_BIAS,
            ..store.state(key)
        };
        let (view, instances) = (projection.uniform.clone(), store.instances());
        if store.is_cut_out(key) {
            pass.draw(shaders::ShadowCutOut { view, instances, material: store.material(key) }, state, geometry, call);
        } else {
            pass.draw(shaders::ShadowSolid { view, instances }, state, geometry, call);
        }
    }
    graph.raster(pass)
}
