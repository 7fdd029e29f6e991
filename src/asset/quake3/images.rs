//! Finds and decodes the images that shaders name, and gathers the lightmaps.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{UVec2, uvec2};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::files::{Files, without_extension};
use super::limits;
use super::lumps::{PAGE_SIDE, Page};
use super::shader::{Shader, Source};
use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::decoding::{Content, decode_rgba, from_rgba};
use crate::asset::import::job::Job;
use crate::asset::{ImageData, Pixels};

/// Tried in turn, after the name as it is.
const EXTENSIONS: [&str; 5] = ["tga", "jpg", "jpeg", "png", "bmp"];

/// The sides at +X, +Y and +Z make the upper row of a sky box's image, and their opposites the lower.
const SKY_SIDES: [&str; 6] = ["rt", "bk", "up", "lf", "ft", "dn"];
const LARGEST_SKY_SIDE: u32 = 2048;

/// Light is stored at a quarter of its brightness.
pub const OVERBRIGHT: u32 = 4;

/// By name. `excused` are missing without a warning, because their shaders have had one.
pub fn load(
    job: &Job,
    files: &Files,
    shaders: &[Shader],
    excused: &BTreeSet<String>,
) -> Result<HashMap<String, Arc<ImageData>>> {
    let mut wanted = BTreeSet::new();
    for stage in shaders.iter().flat_map(|shader| &shader.stages) {
        match &stage.source {
            Source::Images { names, .. } => wanted.extend(names.iter().map(|name| (name, false))),
            Source::SkyBox(name) => wanted.extend([(name, true)]),
            Source::White | Source::Lightmap => {}
        }
    }
    limits::IMAGES.check(wanted.len())?;
    let load = |(name, is_sky_box): (&String, bool)| {
        let found = if is_sky_box { sky_box(job, files, name)? } else { find(job, files, name)? };
        let image = found.unwrap_or_else(|cause| {
            if !excused.contains(name) {
                job.warn(format!("texture {}: {cause}; it gets a stand-in", quoted(without_extension(name))));
            }
            stand_in()
        });
        Ok((name.clone(), Arc::new(from_rgba(name, image))))
    };
    wanted.into_par_iter().map(load).collect()
}

/// The outer error, such as an archive past its limit, ends the loading. The inner one is only this image's.
fn find(job: &Job, files: &Files, name: &str) -> Result<Result<RgbaImage>> {
    let others = EXTENSIONS.map(|extension| format!("{}.{extension}", without_extension(name)));
    for name in [name].into_iter().chain(others.iter().map(String::as_str)) {
        let Some(mut bytes) = files.read(name)? else { continue };
        if let Some([depth, descriptor]) = bytes.get_mut(16..18).filter(|_| name.ends_with(".tga")) {
            // The game reads every TGA from the bottom row up, and a fourth byte as alpha, whatever its header says.
            *descriptor = if *depth == 32 { 8 } else { *descriptor & 0xf };
        }
        return Ok(decode_rgba(job, name, &bytes, Content::Color));
    }
    Ok(Err("there is no such file".into()))
}

fn sky_box(job: &Job, files: &Files, name: &str) -> Result<Result<RgbaImage>> {
    let sides = SKY_SIDES.par_iter().map(|side| find(job, files, &format!("{name}_{side}.tga")));
    Ok(sides.collect::<Result<Result<Vec<_>>>>()?.map(|sides| {
        let size = sides.iter().map(RgbaImage::width).fold(1, u32::max).min(LARGEST_SKY_SIDE);
        let mut whole = RgbaImage::new(3 * size, 2 * size);
        for (index, side) in (0..).zip(sides) {
            let fits = side.dimensions() == (size, size);
            let side = if fits { side } else { imageops::resize(&side, size, size, FilterType::Triangle) };
            imageops::replace(&mut whole, &side, (index % 3 * size).into(), (index / 3 * size).into());
        }
        whole
    }))
}

/// Grey squares, which show the light and are plainly no one's art.
fn stand_in() -> RgbaImage {
    RgbaImage::from_fn(64, 64, |x, y| {
        if (x < 32) == (y < 32) { Rgba([112, 112, 112, 255]) } else { Rgba([144, 144, 144, 255]) }
    })
}

/// At its full brightness. What that takes past white is scaled back, which keeps its hue.
pub fn brighten(stored: [u8; 3]) -> [u8; 3] {
    let bright = stored.map(|part| u32::from(part) * OVERBRIGHT);
    let strongest = bright.into_iter().fold(255, u32::max);
    bright.map(|part| (part * 255 / strongest) as u8)
}

/// All lightmaps as one image, so that faces with different ones can share a draw.
pub struct Atlas {
    /// Columns and rows.
    pub pages: UVec2,
    pub image: Arc<ImageData>,
}

impl Atlas {
    pub fn of(lightmaps: &[Page]) -> Self {
        let count = lightmaps.len().max(1);
        let columns = count.next_power_of_two().isqrt().next_power_of_two();
        let pages = uvec2(columns as u32, count.div_ceil(columns) as u32);
        let size = pages * PAGE_SIDE as u32;
        let mut texels = vec![[255; 4]; size.element_product() as usize];
        texels.par_chunks_mut(PAGE_SIDE).enumerate().for_each(|(piece, texels)| {
            let (column, row) = (piece % columns, piece / columns);
            let Some(page) = lightmaps.get(row / PAGE_SIDE * columns + column) else { return };
            for (texel, &stored) in texels.iter_mut().zip(&page[row % PAGE_SIDE]) {
                texel[..3].copy_from_slice(&brighten(stored));
            }
        });
        Self {
            pages,
            image: Arc::new(ImageData {
                name: "lightmaps".into(),
                size,
                pixels: Pixels::Rgba8(texels.into_flattened()).into(),
            }),
        }
    }

    /// A lightmap's column and row.
    pub fn place_of(&self, lightmap: u32) -> UVec2 {
        uvec2(lightmap % self.pages.x, lightmap / self.pages.x)
    }
}
