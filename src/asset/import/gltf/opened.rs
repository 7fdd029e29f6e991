//! An opened file, and the bytes of its buffers and buffer views. Each is fetched when first needed, so that the empty
//! fallback buffer of a compressed file never is.

use std::sync::OnceLock;

use super::buffers::{fetch, range};
use super::meshopt;
use super::schema::{Buffer, BufferView, Document, Whole, find};
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::job::Job;
use crate::asset::{Catalog, Purpose};

/// An opened file: all that the parts of the importer read from.
pub struct Gltf<'a> {
    pub job: &'a Job<'a>,
    pub document: Document,
    pub catalog: Catalog,
    pub buffers: Buffers,
}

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
    pub fn wants_scene(&self, index: usize) -> bool {
        self.job.purpose == Purpose::Packing || index == self.catalog.scene(&self.job.choice)
    }

    pub fn wants_variants(&self) -> impl Fn(Whole) -> bool {
        let chosen = self.catalog.variant(&self.job.choice);
        move |index| self.job.purpose == Purpose::Packing || Some(index.0) == chosen
    }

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
