//! The images of the atlas, and the passes that draw into their tiles. Depths, moments and tints have one layout.

use ash::vk::{BlendFactor, BlendOp, Format};
use glam::{IVec2, UVec2};

use super::atlas::Tile;
use super::casters::DrawList;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::shaders;
use crate::settings::Transparency;

pub const MOMENT_FORMAT: Format = Format::R32G32B32A32_SFLOAT;

/// Its alpha holds a depth, for which half floats are too coarse.
const TINT_FORMAT: Format = Format::R16G16B16A16_UNORM;

/// Every surface that a ray crosses tints it, in whatever order.
const ABSORB: Blend = Blend { destination: BlendFactor::ONE_MINUS_SRC_COLOR, alpha_op: BlendOp::MAX, ..Blend::ADD };

#[derive(Clone, Copy, PartialEq)]
pub struct PageDesc {
    pub side: u32,
    /// With variance maps, the texels that their moments are blurred over.
    pub kernel: Option<u32>,
    pub tint_side: Option<u32>,
}

pub struct Pages {
    pub desc: PageDesc,
    pub depths: Image,
    pub moments: Option<Image>,
    pub tints: Option<Image>,
}

impl Pages {
    pub fn new(graph: &Graph, name: &str, desc: PageDesc, count: u32) -> Result<Self> {
        let image = |kind: &str, side, format| {
            graph
                .persistent_image(&format!("{name}.{kind}"), ImageDesc::target(UVec2::splat(side), format).array(count))
        };
        Ok(Self {
            desc,
            depths: image("maps", desc.side, Format::D32_SFLOAT)?,
            moments: desc.kernel.map(|_| image("moments", desc.side, MOMENT_FORMAT)).transpose()?,
            tints: desc.tint_side.map(|side| image("tints", side, TINT_FORMAT)).transpose()?,
        })
    }

    pub fn count(&self) -> u32 {
        self.depths.desc().layers
    }

    /// The maps are all on one page.
    pub fn draw(&self, graph: &mut Graph, frame: &Frame, name: &str, maps: &[(Tile, DrawList)]) -> Result<()> {
        let Some(page) = maps.first().map(|(tile, _)| tile.page()) else { return Ok(()) };
        let (depths, side) = (self.depths.layer(page), self.desc.side);
        let is_whole = maps[0].0.rect(side).size.x == side;
        let mut pass = RasterPass::new(name).depth(&depths, if is_whole { Load::Clear } else { Load::Keep });
        for (tile, list) in maps {
            if !is_whole {
                pass.clear(tile.rect(side));
            }
            pass.set_viewport(tile.rect(side));
            list.draw_depth(&mut pass, frame.scene);
        }
        graph.raster(pass)?;
        if let Some((moments, kernel)) = self.moments.as_ref().zip(self.desc.kernel) {
            blur_moments(graph, &depths, &moments.layer(page), kernel, maps)?;
        }
        self.tints.as_ref().map_or(Ok(()), |tints| self.draw_tints(graph, frame, &tints.layer(page), maps))
    }

    fn draw_tints(&self, graph: &mut Graph, frame: &Frame, target: &Image, maps: &[(Tile, DrawList)]) -> Result<()> {
        let (scene, tint_side) = (frame.scene, target.size().x);
        let mut pass = RasterPass::new("shadow.tints").color(target, Load::Keep);
        for (tile, list) in maps.iter().filter(|(_, list)| list.has_tints()) {
            pass.clear(tile.rect(tint_side));
            pass.set_viewport(tile.rect(tint_side));
            for (key, geometry, call) in list.draws.iter().filter(|(key, ..)| list.casters.tints(key)) {
                let shader = shaders::ShadowTint {
                    view: list.projection.uniform.clone(),
                    depth_pages: self.depths.clone(),
                    instances: scene.instances(),
                    is_blended: key.phase == Phase::Blended,
                    is_exact: frame.settings.transparency == Transparency::Exact,
                    material: scene.caster_material(key),
                    deform: scene.deform(key),
                    tile: tile.word(),
                    page_side: self.desc.side,
                    tint_side,
                    is_perspective: list.view.is_perspective.into(),
                };
                let vertex_streams = scene.state(key).vertex_streams;
                let state = RasterState { vertex_streams, blend: Some(ABSORB), ..RasterState::PLAIN };
                pass.draw(shader, state, geometry.clone(), call.clone());
            }
        }
        graph.raster_unless_empty(pass)
    }
}

/// Turns depth maps into variance maps: the mean and mean square of depth over a box, blurred in two passes.
fn blur_moments(
    graph: &mut Graph,
    depths: &Image,
    moments: &Image,
    kernel: u32,
    maps: &[(Tile, DrawList)],
) -> Result<()> {
    let across = graph.image("variance.across", ImageDesc::target(depths.size(), MOMENT_FORMAT))?;
    for (is_first, source, target) in [(true, depths, &across), (false, &across, moments)] {
        let mut pass = RasterPass::new("variance").color(target, if is_first { Load::DontCare } else { Load::Keep });
        for (tile, list) in maps {
            let rect = tile.rect(depths.size().x);
            let shader = shaders::Moments {
                source: source.clone(),
                kernel,
                is_first,
                stride: if is_first { IVec2::X } else { IVec2::Y },
                first_texel: rect.corner.as_ivec2(),
                last_texel: (rect.corner + rect.size - 1).as_ivec2(),
                is_perspective: list.view.is_perspective.into(),
            };
            pass.set_viewport(rect);
            pass.draw_fullscreen(shader, RasterState::PLAIN);
        }
        graph.raster(pass)?;
    }
    Ok(())
}
