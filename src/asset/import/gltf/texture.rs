//! A material's reference to a texture: its image, sampler and UV transform.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine2;

use super::schema::{Document, Sampler, TextureInfo, Whole, find, finite};
use crate::asset::import::cause::{Place, Result};
use crate::asset::{Filter, ImageData, Sampling, Texture, Wrap, pointer};

/// By texture index. A texture that is left out has no entry.
pub type Images = HashMap<Whole, Arc<ImageData>>;

/// A compressed image comes before its fallback. A texture may have none, if an unknown extension supplies it.
pub fn images_of(document: &Document, info: &TextureInfo) -> Result<Vec<Whole>> {
    let texture = find(&document.textures, "texture", info.index)?;
    let images =
        [texture.extensions.basis.source, texture.extensions.webp.source, texture.source].into_iter().flatten();
    images.map(|image| find(&document.images, "image", image).at("texture", info.index).map(|_| image)).collect()
}

/// Those of `MaterialPart::UvTransform`.
pub fn uv_numbers(info: &TextureInfo) -> [f32; 5] {
    let transform = &info.extensions.transform;
    let ([u, v], [width, height]) = (transform.offset, transform.scale.unwrap_or([1.0; 2]));
    [u, v, transform.rotation, width, height]
}

pub fn uv_transform(info: &TextureInfo) -> Affine2 {
    pointer::uv_transform(&uv_numbers(info))
}

pub fn convert(document: &Document, info: &TextureInfo, uv_set: usize, images: &Images) -> Result<Option<Texture>> {
    let Some(image) = images.get(&info.index) else { return Ok(None) };
    let sampler = document.textures[info.index.0].sampler.map(|index| find(&document.samplers, "sampler", index));
    let sampling = sampler.transpose().at("texture", info.index)?.map(sampling).unwrap_or_default();
    let uv_transform = uv_transform(info);
    finite("the texture transform", uv_transform.to_cols_array())?;
    Ok(Some(Texture { image: image.clone(), sampling, uv_set, uv_transform }))
}

/// The numbers are OpenGL's. Absent and unknown ones mean repeating and trilinear.
fn sampling(sampler: &Sampler) -> Sampling {
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode.0 {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filters = |mode: Whole| match mode.0 {
        9728 => (Filter::Nearest, None),
        9729 => (Filter::Linear, None),
        9984 => (Filter::Nearest, Some(Filter::Nearest)),
        9985 => (Filter::Linear, Some(Filter::Nearest)),
        9986 => (Filter::Nearest, Some(Filter::Linear)),
        _ => (Filter::Linear, Some(Filter::Linear)),
    };
    let (minify, mipmap) = filters(sampler.min_filter);
    Sampling { wrap, magnify: filters(sampler.mag_filter).0, minify, mipmap }
}
