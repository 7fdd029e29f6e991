//! Decodes the images that a set of materials uses.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::opened::Gltf;
use super::schema::{Image, Whole};
use super::texture::{self, Images};
use super::{buffers, material};
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::import::{Content, decoding, files};
use crate::asset::{ImageData, Map};

/// An image's outcome: an image, nothing if its file is left out, or why it cannot be decoded.
type Decoded = Result<Option<Arc<ImageData>>>;

/// A texture, with the images that it has yet to try.
struct Wish {
    images: Vec<Whole>,
    content: Content,
    /// Without it the model would not be recognised.
    is_base_color: bool,
}

pub fn decode_used(gltf: &Gltf, materials: impl Iterator<Item = Whole>) -> Result<Images> {
    let mut wishes = BTreeMap::new();
    for index in materials {
        for (map, info) in material::maps(&gltf.document.materials[index.0]) {
            let images = match texture::images_of(&gltf.document, info).at("material", index) {
                Err(cause) if map != Map::BaseColor => {
                    gltf.job.warn(format!("{cause}; the map is left out"));
                    continue;
                }
                images => images?,
            };
            let wish = wishes.entry(info.index).or_insert(Wish { images, content: map.into(), is_base_color: false });
            wish.is_base_color |= map == Map::BaseColor;
        }
    }
    // Exporters often list one file as several images.
    let source = |index: Whole| (&gltf.document.images[index.0].uri, gltf.document.images[index.0].buffer_view);
    let (mut images, mut decoded) = (Images::new(), HashMap::<_, Decoded>::new());
    wishes.retain(|_, wish| !wish.images.is_empty());
    while !wishes.is_empty() {
        let next = wishes.values().rev().map(|wish| (source(wish.images[0]), (wish.images[0], wish.content)));
        let next = HashMap::<_, _>::from_iter(next.filter(|(source, _)| !decoded.contains_key(source)));
        let outcomes =
            next.into_par_iter().map(|(source, (image, content))| Ok((source, decode(gltf, image, content)?)));
        decoded.extend(outcomes.collect::<Result<Vec<_>>>()?);
        for (&texture, wish) in &mut wishes {
            match &decoded[&source(wish.images.remove(0))] {
                Ok(Some(image)) => _ = images.insert(texture, image.clone()),
                Ok(None) => {}
                Err(cause) if wish.is_base_color && wish.images.is_empty() => return Err(cause.clone()),
                Err(cause) => gltf.job.warn(format!("{cause}; it is left out")),
            }
        }
        wishes.retain(|texture, wish| !wish.images.is_empty() && !images.contains_key(texture));
    }
    Ok(images)
}

/// The outer error is one that no fallback may hide.
fn decode(gltf: &Gltf, index: Whole, content: Content) -> Result<Decoded> {
    let (job, Image { name, uri, buffer_view }) = (gltf.job, &gltf.document.images[index.0]);
    let name = name.clone().unwrap_or_else(|| format!("image {index}"));
    let image = match (buffer_view, uri.as_ref().map(|uri| (uri, buffers::inline_data(uri)))) {
        (Some(view), _) => decoding::decode(job, &name, gltf.view(*view).at("image", index)?, content),
        (None, Some((_, Some(data)))) => data.and_then(|bytes| decoding::decode(job, &name, &bytes, content)),
        (None, Some((uri, None))) => {
            let Some(path) = job.locate_optional("texture", &[job.path], &buffers::file_name(uri))? else {
                return Ok(Ok(None));
            };
            files::read(job, &path)
                .and_then(|bytes| decoding::decode(job, uri, &bytes, content))
                .at("file", quoted(uri))
        }
        (None, None) => Err("has neither a URI nor a buffer view".into()),
    };
    Ok(image.at("image", index).map(|image| Some(Arc::new(image))))
}
