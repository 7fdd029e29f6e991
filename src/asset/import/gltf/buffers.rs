//! The bytes behind URIs, buffers and buffer views. Each is fetched when first needed, so that the empty fallback
//! buffer of a compressed file never is.

use std::borrow::Cow;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{percent_decode, percent_decode_str};

use super::schema::{Buffer, BufferView, Document, Whole, find};
use super::{Gltf, meshopt};
use crate::asset::import::files;
use crate::asset::import::job::{Job, Place, Result, quoted};
use crate::asset::text;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Clone, Default)]
struct LazyBytes(OnceLock<Result<Vec<u8>>>);

impl LazyBytes {
    fn get(&self, fetch: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
        self.0.get_or_init(fetch).as_deref().map_err(String::clone)
    }
}

pub struct Buffers {
    binary_chunk: Option<Vec<u8>>,
    fetched_buffers: Vec<LazyBytes>,
    decompressed_views: Vec<LazyBytes>,
}

impl Buffers {
    pub fn new(document: &Document, binary_chunk: Option<Vec<u8>>) -> Self {
        Self {
            binary_chunk,
            fetched_buffers: vec![LazyBytes::default(); document.buffers.len()],
            decompressed_views: vec![LazyBytes::default(); document.buffer_views.len()],
        }
    }
}

impl Gltf<'_> {
    pub fn view(&self, index: Whole) -> Result<&[u8]> {
        let BufferView { buffer, byte_offset, byte_length, extensions, .. } =
            find(&self.document.buffer_views, "buffer view", index)?;
        let bytes = match &extensions.meshopt {
            None => self.buffer_range(*buffer, *byte_offset, *byte_length),
            Some(packed) => self.buffers.decompressed_views[index.0].get(|| {
                let stream = self.buffer_range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                meshopt::decompress(self.job, packed, stream)
            }),
        };
        bytes.at("buffer view", index)
    }

    fn buffer_range(&self, index: Whole, offset: Whole, length: Whole) -> Result<&[u8]> {
        let buffer = find(&self.document.buffers, "buffer", index)?;
        range(self.buffer(index, buffer).at("buffer", index)?, offset.0, length.0)
    }

    fn buffer(&self, index: Whole, Buffer { uri, byte_length }: &Buffer) -> Result<&[u8]> {
        let bytes = match (uri, &self.buffers.binary_chunk) {
            (Some(uri), _) => self.buffers.fetched_buffers[index.0].get(|| fetch(self.job, uri))?,
            (None, Some(chunk)) if index.0 == 0 => chunk,
            (None, _) => return Err("has no URI, and no GLB chunk holds its data".into()),
        };
        if bytes.len() < byte_length.0 {
            return Err(format!("truncated: byteLength is `{byte_length}`, but there are {} bytes", bytes.len()));
        }
        Ok(bytes)
    }
}

pub fn range(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    let inside = bytes.get(offset..offset + length);
    inside.ok_or_else(|| format!("`{length}` bytes at offset `{offset}` do not fit in the {} there are", bytes.len()))
}

/// Nothing is fetched from a network.
fn fetch(job: &Job, uri: &str) -> Result<Vec<u8>> {
    inline_data(uri).unwrap_or_else(|| {
        let located = job.locate(&[job.path], &file_name(uri)).and_then(|path| path.ok_or("is missing".into()));
        let path = located.map_err(|cause| format!("the file {} {cause}", quoted(uri)))?;
        files::read(job, &path).at("file", quoted(uri))
    })
}

/// `None` if the URI names a file.
pub fn inline_data(uri: &str) -> Option<Result<Vec<u8>>> {
    let (header, content) = uri.strip_prefix("data:")?.split_once(',')?;
    let content = Cow::from(percent_decode_str(content));
    if !header.ends_with(";base64") {
        return Some(Ok(content.into_owned()));
    }
    Some(BASE64.decode(content).map_err(|error| format!("invalid base64 in the URI: {error}")))
}

pub fn file_name(uri: &str) -> String {
    text::decode(&Cow::from(percent_decode(&text::encode(uri)))).into_owned()
}
