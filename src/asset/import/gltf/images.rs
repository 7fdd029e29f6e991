//! Decodes the images that a set of materials uses.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::schema::{Image, Whole};
use super::{Gltf, buffers, material, texture};
use crate::asset::Picture;
use crate::asset::import::job::{Place, Result, quoted};
use crate::asset::import::picture;

/// By image index. An image whose file is missing has no entry.
pub type Pictures = BTreeMap<Whole, Arc<Picture>>;

pub fn decode_used(gltf: &Gltf, materials: impl Iterator<Item = Whole>) -> Result<Pictures> {
    let mut used = BTreeSet::new();
    for index in materials {
        for (_, info) in material::maps(&gltf.document.materials[index.0]) {
            used.extend(texture::image_of(&gltf.document, info).at("material", index)?);
        }
    }
    // Exporters often list one file as several images.
    let mut by_source = HashMap::<_, Vec<Whole>>::new();
    for index in used {
        let image = &gltf.document.images[index.0];
        by_source.entry((&image.uri, image.buffer_view)).or_default().push(index);
    }
    let decoded = by_source.into_par_iter().map(|(_, same)| {
        let picture = decode(gltf, same[0]).at("image", same[0])?.map(Arc::new);
        Ok(same.into_iter().filter_map(move |index| Some((index, picture.clone()?))))
    });
    Ok(decoded.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn decode(gltf: &Gltf, index: Whole) -> Result<Option<Picture>> {
    let Image { name, uri, buffer_view } = &gltf.document.images[index.0];
    let file_name = uri.as_ref().filter(|uri| !uri.starts_with("data:"));
    let name = file_name.or(name.as_ref()).cloned().unwrap_or_else(|| format!("image {index}"));
    match (buffer_view, uri) {
        (Some(view), _) => picture::decode(gltf.job, &name, gltf.view(*view)?).map(Some),
        (None, Some(uri)) => {
            let Some(bytes) = buffers::fetch(gltf.job, uri)? else {
                gltf.job.warn(format!("the texture {} is missing, and is left out", quoted(uri)));
                return Ok(None);
            };
            picture::decode(gltf.job, &name, &bytes).at("file", quoted(&name)).map(Some)
        }
        (None, None) => Err("has neither a URI nor a buffer view".into()),
    }
}
