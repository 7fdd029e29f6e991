//! Opens a `.gltf` or `.glb` file, and refuses versions and extensions that cannot be read.

use std::ops::Range;

use super::json;
use super::schema::{Document, Preamble};
use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::files;
use crate::asset::import::job::Job;
use crate::asset::text;

const EXTENSIONS: [&str; 26] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
];
const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Returns the document, and the binary chunk if there is one.
pub fn open(job: &Job) -> Result<(Document, Option<Vec<u8>>)> {
    let mut file = files::read(job, job.path)?;
    if !file.starts_with(b"glTF") {
        return Ok((parse(job, &file)?, None));
    }
    let (version, length) = (word(&file, 4)?, word(&file, 8)?);
    if version != 2 {
        return Err(format!("GLB version `{version}` is not supported; convert the file to glTF 2.0"));
    }
    if length > file.len() {
        return Err(format!("truncated: the header promises `{length}` bytes, but there are {}", file.len()));
    }
    let json = chunk(&file, GLB_HEADER_BYTES, b"JSON")?.ok_or("the first GLB chunk is not JSON")?;
    let binary = chunk(&file, json.end, b"BIN\0")?;
    let document = parse(job, &file[json])?;
    // The chunk is most of the file, so it keeps the file's allocation.
    let binary = binary.map(|range| {
        file.truncate(range.end);
        file.drain(..range.start);
        file
    });
    Ok((document, binary))
}

fn word(file: &[u8], offset: usize) -> Result<usize> {
    let bytes = file.get(offset..).and_then(|rest| rest.first_chunk()).ok_or("truncated in the GLB header")?;
    Ok(u32::from_le_bytes(*bytes) as usize)
}

/// Where the content lies of the chunk at `offset`, if there is one of that kind.
fn chunk(file: &[u8], offset: usize, kind: &[u8]) -> Result<Option<Range<usize>>> {
    let start = offset + CHUNK_HEADER_BYTES;
    if !file.get(offset..start).is_some_and(|header| header.ends_with(kind)) {
        return Ok(None);
    }
    let length = word(file, offset)?;
    if start + length > file.len() {
        return Err(format!("truncated: a GLB chunk promises `{length}` bytes, but {} remain", file.len() - start));
    }
    Ok(Some(start..start + length))
}

fn parse(job: &Job, bytes: &[u8]) -> Result<Document> {
    let text = text::decode(bytes);
    // Some exporters pad the JSON chunk with zeros in place of spaces.
    let text = text.trim_end_matches('\0');
    // The preamble comes first because glTF 1, or an unknown extension, may give the rest another form.
    check_support(job, &json::parse(job, text)?)?;
    json::parse(job, text)
}

fn check_support(job: &Job, Preamble { asset, extensions_used, extensions_required }: &Preamble) -> Result<()> {
    if asset.version.split('.').next() != Some("2") {
        return Err(format!("glTF version {} is not supported; convert the file to 2.0", quoted(&asset.version)));
    }
    if let Some(version) = asset.min_version.as_ref().filter(|version| *version != "2.0") {
        return Err(format!("minVersion {} is not supported; only 2.0 is", quoted(version)));
    }
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    if let Some(name) = extensions_required.iter().find(is_unknown) {
        return Err(format!("the required extension {} is not supported", quoted(name)));
    }
    for name in extensions_used.iter().filter(is_unknown) {
        job.warn(format!("the extension {} is not supported, and is ignored", quoted(name)));
    }
    Ok(())
}
