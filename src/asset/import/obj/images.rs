//! Turns the image files that MTL names into the images that glTF-style materials read.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use image::{Pixel, Rgba, RgbaImage};
use ordered_float::OrderedFloat;

use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::job::Job;
use crate::asset::import::{Content, decoding, files};
use crate::asset::{AlphaMode, ImageData, PixelStore, Pixels};

/// How far a bump map's white is above its black, as a share of the image's side. MTL does not say.
const BUMP_DEPTH: f32 = 0.01;

/// The options that change a map's values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reading {
    /// The letter after `-imfchan`.
    pub channel: Option<char>,
    pub base_and_gain: [OrderedFloat<f32>; 2],
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    pub reading: Reading,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Recipe {
    Colors(Source),
    /// MTL means heights by a bump map, and normals by `norm`, but exporters mix them up.
    Bump(Source),
    /// Without an opacity map, the colour map's own alpha counts.
    BaseColor {
        color: Option<Source>,
        opacity: Option<Source>,
    },
    MetallicRoughness {
        metallic: Option<Source>,
        roughness: Option<Source>,
    },
    /// For an opacity map that lies otherwise than the colour map.
    Opacity(Source),
    /// For a roughness map that lies otherwise than the metallic one.
    Gloss(Source),
}

/// The bytes of those of a recipe's sources that could be read.
type Files = HashMap<PathBuf, Vec<u8>>;

pub struct Made {
    pub image: Arc<ImageData>,
    /// What the image calls for.
    pub alpha_mode: AlphaMode,
}

impl Recipe {
    /// `None`, after a warning, if there is nothing to show.
    pub fn make(&self, job: &Job) -> Option<Made> {
        let read = |source: &Source| Some((source.path.clone(), source.or_warn(job, files::read(job, &source.path))?));
        let files = Files::from_iter(self.sources().into_iter().flatten().filter_map(read));
        let (source, image) = self.image(job, &files)?;
        let has_opacity = matches!(self, Self::BaseColor { .. } | Self::Opacity(_));
        let alpha_mode = if has_opacity { alpha_mode_for(&image) } else { AlphaMode::Opaque };

        let (recipe, size, file_bytes) = (self.clone(), image.dimensions().into(), files.values().map(Vec::len).sum());
        let again = move || Pixels::Rgba8(Job::repeat(|job| recipe.image(job, &files)).1.into_raw());
        let pixels = PixelStore::releasable(Pixels::Rgba8(image.into_raw()), file_bytes, again);
        Some(Made { image: Arc::new(ImageData { name: files::name_of(&source.path), size, pixels }), alpha_mode })
    }

    fn sources(&self) -> [Option<&Source>; 2] {
        match self {
            Self::Colors(source) | Self::Bump(source) | Self::Opacity(source) | Self::Gloss(source) => {
                [Some(source), None]
            }
            Self::BaseColor { color, opacity } => [color.as_ref(), opacity.as_ref()],
            Self::MetallicRoughness { metallic, roughness } => [metallic.as_ref(), roughness.as_ref()],
        }
    }

    /// With the source that it is named after.
    fn image(&self, job: &Job, files: &Files) -> Option<(&Source, RgbaImage)> {
        Some(match self {
            Self::Colors(source) => (source, source.colors(job, files)?),
            Self::Bump(source) => (source, source.normals(job, files)?),
            Self::BaseColor { color, opacity: None } => {
                let mut image = color.as_ref()?.colors(job, files)?;
                // Such a file has a fourth channel that its writer did not use.
                if image.pixels().all(|pixel| pixel[3] == 0) {
                    image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
                }
                (color.as_ref()?, image)
            }
            Self::BaseColor { color, opacity: Some(opacity) } => {
                let images = [color.as_ref().and_then(|it| it.colors(job, files)), opacity.opacities(job, files)];
                let image = merge(job, images, |[[r, g, b, _], opacity]| [r, g, b, opacity[0]])?;
                (color.as_ref().unwrap_or(opacity), image)
            }
            Self::MetallicRoughness { metallic, roughness } => {
                let images = [metallic, roughness].map(|source| source.as_ref()?.amounts(job, files));
                let image = merge(job, images, |[metallic, roughness]| [0, roughness[0], metallic[0], u8::MAX])?;
                (roughness.as_ref().or(metallic.as_ref())?, image)
            }
            Self::Opacity(source) => (source, source.opacities(job, files)?),
            Self::Gloss(source) => {
                let mut image = source.amounts(job, files)?;
                image::imageops::invert(&mut image);
                (source, image)
            }
        })
    }
}

impl Source {
    fn decode(&self, job: &Job, files: &Files, content: Content) -> Option<RgbaImage> {
        self.or_warn(job, decoding::decode_rgba(job, &files::name_of(&self.path), files.get(&self.path)?, content))
    }

    fn or_warn<T>(&self, job: &Job, outcome: Result<T>) -> Option<T> {
        let name = files::name_of(&self.path);
        outcome.map_err(|cause| job.warn(format!("the texture {} is left out: {cause}", quoted(&name)))).ok()
    }

    /// What `-mm` makes of each value.
    fn levels(&self) -> [u8; 256] {
        let [base, gain] = self.reading.base_and_gain.map(f32::from);
        std::array::from_fn(|value| (base * 255.0 + gain * value as f32).round() as u8)
    }

    fn colors(&self, job: &Job, files: &Files) -> Option<RgbaImage> {
        let (mut image, levels) = (self.decode(job, files, Content::Color)?, self.levels());
        image.pixels_mut().for_each(|pixel| pixel.apply_without_alpha(|value| levels[usize::from(value)]));
        Some(image)
    }

    fn amounts(&self, job: &Job, files: &Files) -> Option<RgbaImage> {
        Some(self.one_channel(self.decode(job, files, Content::Data)?, 'r'))
    }

    fn opacities(&self, job: &Job, files: &Files) -> Option<RgbaImage> {
        let image = self.decode(job, files, Content::Data)?;
        let has_alpha = image.pixels().any(|pixel| pixel[3] < u8::MAX);
        Some(self.one_channel(image, if has_alpha { 'm' } else { 'r' }))
    }

    fn normals(&self, job: &Job, files: &Files) -> Option<RgbaImage> {
        let image = self.decode(job, files, Content::Data)?;
        if holds_normals(&image) {
            return Some(image);
        }
        let (width, height) = image.dimensions();
        let normals = decoding::from_rgba("", self.one_channel(image, 'l')).normals_from_heights(BUMP_DEPTH)?;
        RgbaImage::from_raw(width, height, normals.pixels.lend().rgba()?.into())
    }

    /// Fills all four channels with the one that `-imfchan` names, or else with the `usual` one.
    fn one_channel(&self, mut image: RgbaImage, usual: char) -> RgbaImage {
        let (channel, levels) = (self.reading.channel.unwrap_or(usual), self.levels());
        for pixel in image.pixels_mut() {
            let value = "rgbm".find(channel).map_or_else(|| pixel.to_luma()[0], |place| pixel[place]);
            pixel.0 = [levels[usize::from(value)]; 4];
        }
        image
    }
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

/// Tangent-space normals are blue on average, or at least of unit length. Heights are grey.
fn holds_normals(image: &RgbaImage) -> bool {
    let vectors = || image.pixels().map(|&Rgba([r, g, b, _])| DVec3::new(r.into(), g.into(), b.into()) / 127.5 - 1.0);
    let mean = vectors().sum::<DVec3>() / image.pixels().len() as f64;
    let is_normal = |it: &DVec3| (it.length() - 1.0).abs() < 0.1 && it.max_element() - it.min_element() > 0.1;
    mean.z > mean.x.max(mean.y) + 0.25 || 4 * vectors().filter(is_normal).count() > 3 * image.pixels().len()
}

/// Leaves and fences are partly clear only along their edges, and a mask draws them without sorting.
fn alpha_mode_for(image: &RgbaImage) -> AlphaMode {
    if image.pixels().all(|pixel| pixel[3] >= 240) {
        return AlphaMode::Opaque;
    }
    let partly_clear = image.pixels().filter(|pixel| (16..240).contains(&pixel[3])).count();
    if partly_clear * 4 < image.pixels().len() { AlphaMode::Mask(0.5) } else { AlphaMode::Blend }
}
