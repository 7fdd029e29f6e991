//! The bytes of an archive: a header, the table as JSON, and aligned arrays. A checksum covers each of them.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};

use super::table::{Array, Table};
use crate::asset::import::cause::{Result, unreadable};
use crate::asset::import::{files, limits};
use crate::watch::FilesRead;

const _: () = assert!(cfg!(target_endian = "little"), "archives are little-endian, and are read as they lie");

pub const MAGIC: [u8; 8] = *b"ASHPACK\0";
const VERSION: u32 = 3;
/// Of every array, from the start of the file.
const ALIGNMENT: usize = 64;
const HEADER_BYTES: usize = size_of::<Header>();

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// Of the two lengths and the table.
    crc32: u32,
    file_bytes: u64,
    /// With the spaces that align the first array.
    table_bytes: u64,
}

impl Header {
    fn checksum(&self, table: &[u8]) -> u32 {
        checksum([&self.file_bytes.to_le_bytes(), &self.table_bytes.to_le_bytes(), table])
    }

    /// The version comes first, since a later one may change all that follows it.
    fn check(&self, file_bytes: u64) -> Result<()> {
        let (version, declared) = (self.version, self.file_bytes);
        Err(if version > VERSION {
            format!("archive version `{version}` needs a newer Ashlight; this one reads up to version {VERSION}")
        } else if version == 0 {
            "corrupt: there is no archive version `0`".into()
        } else if file_bytes < declared {
            format!("truncated: it has `{file_bytes}` of its {declared} bytes")
        } else if file_bytes > declared {
            format!("corrupt: it has `{file_bytes}` bytes, but its header says {declared}")
        } else if self.table_bytes > file_bytes - HEADER_BYTES as u64 {
            format!("corrupt: a table of `{}` bytes does not fit in the file", self.table_bytes)
        } else {
            return check_lengths(file_bytes as usize, self.table_bytes as usize);
        })
    }
}

fn checksum<const N: usize>(parts: [&[u8]; N]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}

fn check_lengths(file_bytes: usize, table_bytes: usize) -> Result<()> {
    limits::LOADED_BYTES.check(file_bytes)?;
    limits::TABLE_BYTES.check(table_bytes)
}

/// An object takes far more room parsed than written, so they are counted first.
fn check_objects(table: &[u8]) -> Result<()> {
    limits::TABLE_OBJECTS.check(table.iter().filter(|&&byte| byte == b'{').count())
}

/// Any number of threads can read arrays at once.
pub struct Reader {
    file: File,
    data_start: u64,
    data_bytes: u64,
    /// Arrays may not share bytes, so the file's size bounds all that is allocated for them.
    bytes_read: AtomicU64,
}

impl Reader {
    pub fn open(path: &Path, files_read: &FilesRead) -> Result<(Self, Table)> {
        let (file, file_bytes) = files::open(path, files_read)?;
        let reader = Self { file, data_start: 0, data_bytes: 0, bytes_read: AtomicU64::new(0) };
        let mut header = Header::zeroed();
        let present = file_bytes.min(HEADER_BYTES as u64) as usize;
        reader.fill(&mut bytemuck::bytes_of_mut(&mut header)[..present], 0)?;
        if header.magic.iter().zip(MAGIC).take(present).any(|(&found, wanted)| found != wanted) {
            return Err("is not an Ashlight archive, or its signature is corrupt".into());
        }
        if present < HEADER_BYTES {
            return Err(format!("truncated: `{present}` bytes are too few for a header"));
        }
        header.check(file_bytes)?;

        let mut text = vec![0; header.table_bytes as usize];
        reader.fill(&mut text, HEADER_BYTES as u64)?;
        if header.checksum(&text) != header.crc32 {
            return Err("corrupt: the table does not match its checksum".into());
        }
        check_objects(&text)?;
        let table: Table = serde_json::from_slice(&text).map_err(|error| format!("corrupt table: {error}"))?;
        table.check_counts()?;
        let data_start = HEADER_BYTES as u64 + header.table_bytes;
        Ok((Self { data_start, data_bytes: file_bytes - data_start, ..reader }, table))
    }

    /// Reads straight into the vector that is returned.
    pub fn array<T: Pod>(&self, &Array { offset, bytes, crc32 }: &Array) -> Result<Vec<T>> {
        let fits = |padded: &u64| offset.checked_add(*padded).is_some_and(|end| end <= self.data_bytes);
        let Some(padded) = bytes.checked_next_multiple_of(ALIGNMENT as u64).filter(fits) else {
            return Err(format!("`{bytes}` bytes at `{offset}` lie beyond the {} bytes of data", self.data_bytes));
        };
        if self.bytes_read.fetch_add(padded, Ordering::Relaxed) + padded > self.data_bytes {
            return Err("arrays overlap: together they are longer than the file".into());
        }
        let (bytes, padded, size) = (bytes as usize, padded as usize, size_of::<T>());
        if !bytes.is_multiple_of(size) {
            return Err(format!("`{bytes}` bytes are no whole number of {size}-byte elements"));
        }
        let mut elements = bytemuck::zeroed_vec(padded.div_ceil(size));
        let stored = &mut bytemuck::cast_slice_mut(&mut elements)[..padded];
        self.fill(stored, self.data_start + offset)?;
        if checksum([&*stored]) != crc32 {
            return Err("corrupt: the array does not match its checksum".into());
        }
        elements.truncate(bytes / size);
        Ok(elements)
    }

    fn fill(&self, bytes: &mut [u8], offset: u64) -> Result<()> {
        #[cfg(unix)]
        let outcome = std::os::unix::fs::FileExt::read_exact_at(&self.file, bytes, offset);
        #[cfg(not(unix))]
        let outcome = {
            use std::io::{Read, Seek, SeekFrom};
            // Threads share the file's position.
            static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
            let _turn = TURN.lock();
            (&self.file).seek(SeekFrom::Start(offset)).and_then(|_| (&self.file).read_exact(bytes))
        };
        outcome.map_err(unreadable)
    }
}

#[derive(Default)]
pub struct Writer<'a> {
    arrays: Vec<Cow<'a, [u8]>>,
    data_bytes: usize,
}

impl<'a> Writer<'a> {
    pub fn array<T: Pod>(&mut self, elements: &'a [T]) -> Array {
        self.add(Cow::Borrowed(bytemuck::cast_slice(elements)))
    }

    /// An empty array is left out of the table.
    pub fn optional<T: Pod>(&mut self, elements: &'a [T]) -> Option<Array> {
        (!elements.is_empty()).then(|| self.array(elements))
    }

    pub fn add(&mut self, bytes: Cow<'a, [u8]>) -> Array {
        let (offset, padding) = (self.data_bytes as u64, padding(bytes.len()));
        let array = Array { offset, bytes: bytes.len() as u64, crc32: checksum([&bytes, padding]) };
        self.data_bytes += bytes.len() + padding.len();
        self.arrays.push(bytes);
        array
    }

    /// Refuses what a reader would.
    pub fn finish(self, table: &Table) -> Result<Vec<u8>> {
        table.check_counts()?;
        let mut text = serde_json::to_vec(table).expect("plain data");
        text.resize(text.len() + padding(HEADER_BYTES + text.len()).len(), b' ');
        let file_bytes = HEADER_BYTES + text.len() + self.data_bytes;
        check_lengths(file_bytes, text.len())?;
        check_objects(&text)?;

        let (file_bytes, table_bytes) = (file_bytes as u64, text.len() as u64);
        let mut header = Header { magic: MAGIC, version: VERSION, crc32: 0, file_bytes, table_bytes };
        header.crc32 = header.checksum(&text);
        let arrays = self.arrays.iter().flat_map(|array| [array, padding(array.len())]);
        Ok(Vec::from_iter([bytemuck::bytes_of(&header), &text].into_iter().chain(arrays)).concat())
    }
}

fn padding(length: usize) -> &'static [u8] {
    &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length]
}
