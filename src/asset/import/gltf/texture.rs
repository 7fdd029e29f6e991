//! A material's reference to a texture: its image, sampler and UV transform.

use glam::{Affine2, Vec2};

use super::images::Pictures;
use super::schema::{Document, Sampler, TextureInfo, Whole, find, finite};
use crate::asset::import::job::{Place, Result};
use crate::asset::{Filter, Sampling, Texture, Wrap};

/// A compressed image wins over its fallback. A texture may have no image, if an unknown extension supplies it.
pub fn image_of(document: &Document, info: &TextureInfo) -> Result<Option<Whole>> {
    let texture = find(&document.textures, "texture", info.index)?;
    let image = texture.extensions.basis.source.or(texture.extensions.webp.source).or(texture.source);
    image.map(|image| find(&document.images, "image", image)).transpose().at("texture", info.index)?;
    Ok(image)
}

pub fn convert(document: &Document, info: &TextureInfo, uv_set: usize, pictures: &Pictures) -> Result<Option<Texture>> {
    let Some(picture) = image_of(document, info)?.and_then(|image| pictures.get(&image)) else { return Ok(None) };
    let sampler = document.textures[info.index.0].sampler.map(|index| find(&document.samplers, "sampler", index));
    let sampling = sampler.transpose().at("texture", info.index)?.map(sampling).unwrap_or_default();

    let transform = &info.extensions.transform;
    let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
    // The angle is counter-clockwise in an image, where V points down.
    let uv_transform = Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
    finite("the texture transform", uv_transform.to_cols_array())?;
    Ok(Some(Texture { picture: picture.clone(), sampling, uv_set, uv_transform }))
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
