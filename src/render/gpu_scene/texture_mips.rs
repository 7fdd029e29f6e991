//! From an image to a texture with its mips.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;
use rayon::prelude::*;

use super::texture_budget::SideLimit;
use crate::asset::{AlphaMode, ImageData, Map, Material, Pixels, coverage_mips, mip_level, mip_size};
use crate::graph::{Graph, Image, ImageDesc, Result};

/// One image can serve as colour, as data, and as cut-outs with different cutoffs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Data,
    Color,
    /// With the bits of its cutoff.
    CutOut(u32),
}

impl Role {
    pub fn of(material: &Material, map: Map) -> Self {
        match material.alpha_mode {
            AlphaMode::Mask(cutoff) if map == Map::BaseColor => {
                Self::CutOut((cutoff / material.base_color.w).to_bits())
            }
            _ if Map::COLORS.contains(&map) => Self::Color,
            _ => Self::Data,
        }
    }
}

/// The levels that the CPU gives, largest first. Any thread can prepare them.
pub struct Mips {
    size: UVec2,
    is_srgb: bool,
    levels: Levels,
}

enum Levels {
    /// The image's own, from that level on.
    Own(Arc<Pixels>, usize),
    Derived(Vec<Vec<u8>>),
}

impl Mips {
    pub fn of(data: &ImageData, role: Role, limit: SideLimit) -> Self {
        let (pixels, first, is_srgb) = (data.pixels.lend(), limit.first_level(data), role != Role::Data);
        let levels = match (pixels.rgba(), role) {
            (Some(bytes), Role::CutOut(cutoff)) => {
                Levels::Derived(coverage_mips(data.size, bytes, f32::from_bits(cutoff)).split_off(first as usize))
            }
            (Some(bytes), _) if first > 0 => Levels::Derived(vec![mip_level(data.size, bytes, first, is_srgb)]),
            _ => Levels::Own(pixels, first as usize),
        };
        Self { size: mip_size(data.size, first), is_srgb, levels }
    }

    /// The GPU derives the rest of an uncompressed image's mips.
    pub fn upload(&self, graph: &mut Graph, name: &str) -> Result<Image> {
        let (levels, is_compressed) = match &self.levels {
            Levels::Derived(levels) => (&levels[..], false),
            Levels::Own(pixels, first) => match &**pixels {
                Pixels::Rgba8(bytes) => (std::slice::from_ref(bytes), false),
                Pixels::Bc7(levels) => (&levels[*first..], true),
            },
        };
        let is_decoded = is_compressed && !graph.device().has_bc_textures();
        let format = match (is_compressed && !is_decoded, self.is_srgb) {
            (false, false) => Format::R8G8B8A8_UNORM,
            (false, true) => Format::R8G8B8A8_SRGB,
            (true, false) => Format::BC7_UNORM_BLOCK,
            (true, true) => Format::BC7_SRGB_BLOCK,
        };
        let given = ImageDesc { mips: levels.len() as u32, ..ImageDesc::texture(self.size, format) };
        let image = graph.persistent_image(name, if is_compressed { given } else { given.with_all_mips() })?;
        for (level, bytes) in (0..).map(|level| image.mip(level)).take(levels.len()).zip(levels) {
            let decoded = is_decoded.then(|| decode_bc7(bytes, level.size()));
            graph.upload_image(&level, decoded.as_ref().unwrap_or(bytes))?;
        }
        if image.desc() != given {
            graph.fill_mips("upload", &image)?;
        }
        Ok(image)
    }
}

/// To RGBA8.
fn decode_bc7(blocks: &[u8], size: UVec2) -> Vec<u8> {
    let (row, padded_row) = (4 * size.x as usize, 4 * size.x.next_multiple_of(4) as usize);
    let mut padded = vec![0; 4 * blocks.len()];
    // A block takes 16 bytes, as does each of its four rows of texels.
    padded.par_chunks_mut(4 * padded_row).zip(blocks.par_chunks(padded_row)).for_each(|(texels, blocks)| {
        (0..padded_row).step_by(16).for_each(|at| bcdec_rs::bc7(&blocks[at..], &mut texels[at..], padded_row));
    });
    Vec::from_iter(padded.chunks(padded_row).take(size.y as usize).map(|texels| &texels[..row])).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In mode 6, with both ends alike and all indices 0. The channels have to be even.
    fn plain_block(color: [u8; 4]) -> [u8; 16] {
        let ends = color.into_iter().flat_map(|channel| [u128::from(channel >> 1); 2]);
        (1..).zip(ends).fold(1 << 6, |bits, (place, end)| bits | end << (7 * place)).to_le_bytes()
    }

    #[test]
    fn each_texel_of_an_odd_size_comes_from_its_own_block() {
        let color = |column: u32, row: u32| [40 * column as u8, 100 * row as u8, 18, 254];
        let blocks = Vec::from_iter((0..6).flat_map(|block| plain_block(color(block % 3, block / 3))));
        let expected = Vec::from_iter((0..9 * 6).flat_map(|texel| color(texel % 9 / 4, texel / 9 / 4)));
        assert_eq!(decode_bc7(&blocks, UVec2::new(9, 6)), expected);
    }
}
