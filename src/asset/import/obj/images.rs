//! Turns the image files that MTL names into the pictures that glTF-style materials read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, UVec2};
use image::{Rgba, RgbaImage};

use crate::asset::import::job::{Job, quoted};
use crate::asset::import::{files, picture};
use crate::asset::{AlphaMode, Picture};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Recipe {
    Plain(PathBuf),
    /// MTL means heights by a bump map, but many exporters put a normal map there.
    Bump(PathBuf),
    WithOpacity {
        color: Option<PathBuf>,
        opacity: PathBuf,
    },
    MetallicRoughness {
        metallic: Option<PathBuf>,
        roughness: Option<PathBuf>,
    },
}

pub struct Made {
    pub picture: Arc<Picture>,
    /// What the picture's alpha calls for.
    pub alpha_mode: AlphaMode,
}

impl Recipe {
    /// `None`, after a warning, if there is nothing to show.
    pub fn make(&self, job: &Job) -> Option<Made> {
        let mut alpha_mode = AlphaMode::Opaque;
        let optional = |path: &Option<PathBuf>| decode(job, path.as_ref()?);
        let (path, image) = match self {
            Self::Plain(path) => (path, decode(job, path)?),
            Self::Bump(path) => {
                let image = decode(job, path)?;
                if !holds_normals(&image) {
                    job.warn(format!("the bump map {} holds heights, and is left out", quoted(&files::name_of(path))));
                    return None;
                }
                (path, image)
            }
            Self::WithOpacity { color, opacity: path } => {
                let (colors, opacity) = (optional(color), decode(job, path));
                let has_alpha = opacity.iter().flat_map(RgbaImage::pixels).any(|pixel| pixel[3] < u8::MAX);
                let channel = if has_alpha { 3 } else { 0 };
                let image = merge(job, [colors, opacity], |[[r, g, b, _], opacity]| [r, g, b, opacity[channel]])?;
                alpha_mode = alpha_mode_for(&image);
                (color.as_ref().unwrap_or(path), image)
            }
            Self::MetallicRoughness { metallic, roughness } => {
                let images = [optional(metallic), optional(roughness)];
                let image = merge(job, images, |[metallic, roughness]| [0, roughness[0], metallic[0], u8::MAX])?;
                (roughness.as_ref().or(metallic.as_ref())?, image)
            }
        };
        Some(Made { picture: Arc::new(picture::from_rgba(&files::name_of(path), image)), alpha_mode })
    }
}

fn decode(job: &Job, path: &Path) -> Option<RgbaImage> {
    let name = files::name_of(path);
    let image = files::read(job, path).and_then(|bytes| picture::decode_rgba(job, &name, &bytes));
    image.map_err(|cause| job.warn(format!("the texture {} is left out: {cause}", quoted(&name)))).ok()
}

/// Combines two images at the size of the larger. An absent one is white.
fn merge(job: &Job, images: [Option<RgbaImage>; 2], combine: impl Fn([[u8; 4]; 2]) -> [u8; 4]) -> Option<RgbaImage> {
    let size_of = |image: &RgbaImage| UVec2::from(image.dimensions());
    let size = images.iter().flatten().map(size_of).max_by_key(|size| size.element_product())?;
    job.reserve(size.element_product() as usize * 4).map_err(|cause| job.warn(cause)).ok()?;
    Some(RgbaImage::from_fn(size.x, size.y, |x, y| {
        let nearest = |image: &RgbaImage| image[(UVec2::new(x, y) * size_of(image) / size).into()].0;
        Rgba(combine(images.each_ref().map(|image| image.as_ref().map_or([u8::MAX; 4], nearest))))
    }))
}

/// Tangent-space normals point mostly along +Z, so they are blue on average. Heights are grey.
fn holds_normals(image: &RgbaImage) -> bool {
    let colors = image.pixels().map(|&Rgba([r, g, b, _])| DVec3::new(r.into(), g.into(), b.into()));
    let mean = colors.sum::<DVec3>() / image.pixels().len() as f64;
    mean.z > mean.x.max(mean.y) + 32.0
}

/// Leaves and fences are partly clear only along their edges, and a mask draws them without sorting.
fn alpha_mode_for(image: &RgbaImage) -> AlphaMode {
    let partly_clear = image.pixels().filter(|pixel| (16..240).contains(&pixel[3])).count();
    if partly_clear * 4 < image.pixels().len() { AlphaMode::Mask(0.5) } else { AlphaMode::Blend }
}
