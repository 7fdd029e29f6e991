//! Transcodes Basis Universal textures in KTX2 files to BC7, which stays compressed on the GPU.

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use glam::UVec2;
use ktx2::{Header, LevelIndex};

use super::cause::Result;
use super::job::{Job, reserve_pixels};
use crate::asset::Pixels;

/// Of a block of 4 by 4 texels, in BC7 and UASTC alike.
const BLOCK_BYTES: usize = 16;

pub fn transcode(job: &Job, bytes: &[u8]) -> Result<(UVec2, Pixels)> {
    let size = checked_size(job, bytes)?;
    let damaged = |_| "the Basis Universal data is damaged".to_owned();
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    let source = transcoder.source_format();
    if !matches!(source, SourceFormat::Etc1s | SourceFormat::UastcLdr) {
        return Err(format!("KTX2 data must be ETC1S or UASTC, not `{source:?}`"));
    }
    let levels = (0..transcoder.level_count().max(1))
        .map(|level| transcoder.transcode(level, TargetFormat::Bc7Rgba, DecodeFlags::NONE).map_err(damaged))
        .collect::<Result<_>>()?;
    Ok((size, Pixels::Bc7(levels)))
}

/// The transcoder allocates what the header asks for, so the header is checked first.
fn checked_size(job: &Job, bytes: &[u8]) -> Result<UVec2> {
    let (header, rest) = bytes.split_first_chunk().ok_or("truncated in the KTX2 header")?;
    let header = Header::from_bytes(header).map_err(|error| format!("damaged KTX2 header: {error}"))?;
    if let Some(format) = header.format {
        return Err(format!("the KTX2 file holds `{format:?}`, not Basis Universal data"));
    }
    let extents = [header.pixel_depth, header.layer_count, header.face_count];
    if extents.iter().any(|&extent| extent > 1) {
        return Err(format!("a KTX2 image must be flat, but its depth, layers and faces are `{extents:?}`"));
    }
    let size = UVec2::new(header.pixel_width, header.pixel_height);
    reserve_pixels(job, size, 2)?;
    if header.level_count > size.max_element().ilog2() + 1 {
        return Err(format!("`{}` levels are too many for {}x{} pixels", header.level_count, size.x, size.y));
    }
    for (level, entry) in (0..header.level_count.max(1)).zip(rest.as_chunks().0) {
        let unpacked = LevelIndex::from_bytes(entry).uncompressed_byte_length;
        if unpacked > level_bytes(size, level) as u64 {
            return Err(format!("level {level}: `{unpacked}` bytes are too many for its size"));
        }
    }
    Ok(size)
}

pub fn level_bytes(size: UVec2, level: u32) -> usize {
    let blocks = ((size >> level).max(UVec2::ONE) + 3) / 4;
    blocks.element_product() as usize * BLOCK_BYTES
}
