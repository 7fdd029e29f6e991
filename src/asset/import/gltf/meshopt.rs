//! Buffer views compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::schema::{Meshopt, MeshoptFilter, MeshoptMode};
use crate::asset::import::cause::Result;
use crate::asset::import::job::Job;

/// The densest streams spend 2 bits on 1024 bytes. A larger promise is refused before it is allocated.
const BEST_RATIO: usize = 4096;

pub fn decompress(job: &Job, packed: &Meshopt, stream: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    if count * stride > stream.len() * BEST_RATIO {
        return Err(format!("{} compressed bytes cannot hold `{count}` elements of `{stride}` bytes", stream.len()));
    }
    job.reserve(count * stride)?;
    // The library aborts on a count or stride that the mode does not allow.
    match (packed.mode, stride) {
        (MeshoptMode::Triangles, _) if count % 3 != 0 => Err(format!("`{count}` indices are no whole triangles")),
        (MeshoptMode::Triangles, 2) => bytes_of(meshopt::decode_index_buffer::<u16>(stream, count)),
        (MeshoptMode::Triangles, 4) => bytes_of(meshopt::decode_index_buffer::<u32>(stream, count)),
        (MeshoptMode::Indices, 2) => bytes_of(meshopt::decode_index_sequence::<u16>(stream, count)),
        (MeshoptMode::Indices, 4) => bytes_of(meshopt::decode_index_sequence::<u32>(stream, count)),
        (MeshoptMode::Attributes, 4..=256) if stride % 4 == 0 => {
            let mut words = VERTEX_DECODERS[stride / 4 - 1](stream, count);
            if let Ok(words) = &mut words {
                unfilter(words, packed.filter, stride)?;
            }
            bytes_of(words)
        }
        (mode, _) => Err(format!("byteStride `{stride}` does not suit the mode {mode:?}")),
    }
}

fn bytes_of<T: Pod>(decoded: meshopt::Result<Vec<T>>) -> Result<Vec<u8>> {
    decoded.map(|values| cast_slice(&values).to_vec()).map_err(|error| format!("damaged meshopt data: {error}"))
}

fn unfilter(words: &mut [u32], filter: MeshoptFilter, stride: usize) -> Result<()> {
    match (filter, stride) {
        (MeshoptFilter::None, _) => {}
        (MeshoptFilter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        (MeshoptFilter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        (MeshoptFilter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        (MeshoptFilter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        (MeshoptFilter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        (MeshoptFilter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return Err(format!("byteStride `{stride}` does not suit the filter {filter:?}")),
    }
    Ok(())
}

/// The library's safe interface takes the stride from a type, so each stride has a decoder of its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self::zeroed()
    }
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! vertex_decoders {
    ($($words:literal)*) => {
        [$(|stream, count| meshopt::decode_vertex_buffer::<Vertex<$words>>(stream, count).map(bytemuck::cast_vec)),*]
    };
}

const VERTEX_DECODERS: [VertexDecoder; 64] = vertex_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
