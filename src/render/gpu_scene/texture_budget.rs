//! How many of their largest mips textures have to drop, to fit the device's memory.

use crate::asset::{ImageData, mip_size};
use crate::gpu::Device;

const MIB: u64 = 1 << 20;

/// In bytes. The rest of the device's is for geometry and for the frame's own images.
pub fn budget(device: &Device, textures_mib: u32) -> u64 {
    if textures_mib == 0 { device.memory_budget() / 3 * 2 } else { u64::from(textures_mib) * MIB }
}

/// The longest side that a texture may keep.
#[derive(Clone, Copy)]
pub struct SideLimit(u32);

impl SideLimit {
    pub const NONE: Self = Self(u32::MAX);

    /// The largest power of two under which `images` fit. If that costs any of them a mip, it warns.
    pub fn fitting(images: &[&ImageData], budget: u64, has_bc: bool) -> Self {
        let bytes = |limit: Self| images.iter().map(|image| limit.bytes_of(image, has_bc)).sum::<u64>();
        if bytes(Self::NONE) <= budget {
            return Self::NONE;
        }
        // What has no mips to drop may be too much by itself.
        let room = if bytes(Self(1)) <= budget { budget } else { bytes(Self(1)) + budget };
        let limit = (0..u32::BITS).rev().map(|power| Self(1 << power)).find(|&limit| bytes(limit) <= room);
        let limit = limit.expect("the least fits");
        let count = images.iter().filter(|image| limit.first_level(image) > 0).count();
        if count > 0 {
            tracing::warn!(
                "the textures need {} MiB and have {}, so {count} of them drop their mips of over {} texels a side; \
                 `textures.mib` sets the room",
                bytes(Self::NONE).div_ceil(MIB),
                budget / MIB,
                limit.0,
            );
        }
        limit
    }

    /// The largest level that the image keeps. A compressed one keeps at least the last that its file has.
    pub fn first_level(self, image: &ImageData) -> u32 {
        let last = level_count(image) - 1;
        (0..last).find(|level| image.size.max_element() >> level <= self.0).unwrap_or(last)
    }

    fn bytes_of(self, image: &ImageData, has_bc: bool) -> u64 {
        let sizes = (self.first_level(image)..level_count(image)).map(|level| mip_size(image.size, level).as_u64vec2());
        match image.pixels.compressed_levels.filter(|_| has_bc) {
            Some(_) => sizes.map(|size| size.map(|side| side.next_multiple_of(4)).element_product()).sum(),
            None => sizes.map(|size| 4 * size.element_product()).sum(),
        }
    }
}

fn level_count(image: &ImageData) -> u32 {
    image.pixels.compressed_levels.unwrap_or(image.size.max_element().ilog2() + 1)
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::asset::Pixels;

    #[test]
    fn a_compressed_image_drops_only_levels_that_its_file_has() {
        let image = |side, levels| {
            let pixels = Pixels::Bc7(vec![Vec::new(); levels]).into();
            ImageData { name: String::new(), size: UVec2::splat(side), pixels }
        };
        // A texel takes a byte: 16, 4 and 1 MiB; 4 MiB; and 1 and 0.25.
        let images = [&image(4096, 3), &image(2048, 1), &image(1024, 2)];
        for (mib, expected) in [(27, [0, 0, 0]), (26, [1, 0, 0]), (10, [2, 0, 0]), (6, [2, 0, 1])] {
            let limit = SideLimit::fitting(&images, mib * MIB, true);
            assert_eq!(images.map(|image| limit.first_level(image)), expected, "in {mib} MiB");
        }
    }
}
