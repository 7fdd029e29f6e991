//! Tells Ashlight's own output from a user's files.
//!
//! A picture or a page carries a seal with a checksum, so that it is the user's once it has been edited. Files with no
//! room for one are listed in a ledger in the user's cache.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::asset::archive;
use crate::scene::Builtin;

/// Its zeros make room for the checksum.
pub const SEAL: &str = "Ashlight 00000000";
const NAME: &[u8] = b"Ashlight ";
/// The checksum starts this far after the seal, past that of a PNG chunk.
const GAP: usize = 4;
/// The seal is among this many bytes at the start.
const HEAD_BYTES: usize = 4096;
/// Past this, the ledger's older half is forgotten.
const LEDGER_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A picture or a page.
    Sealed,
    /// Statistics, a comparison or the report of a check, as JSON.
    Figures,
    Archive,
    /// A scene file as `export` wrote it.
    Exported,
    /// A capture or a raw buffer.
    Listed,
}

impl Kind {
    pub fn made(self, path: &Path) -> bool {
        if self == Self::Archive {
            return archive::has_signature(path);
        }
        let Ok(bytes) = fs::read(path) else { return false };
        match self {
            Self::Sealed => find_seal(&bytes).is_some_and(|(place, sum)| bytes[place..].starts_with(sum.as_bytes())),
            Self::Figures => serde_json::from_slice(&bytes).is_ok_and(|json| are_figures(&json)),
            Self::Exported => Builtin::ALL.iter().any(|scene| scene.text.as_bytes() == bytes) || is_listed(&bytes),
            _ => is_listed(&bytes),
        }
    }
}

/// Fills in the checksum of a file that holds `SEAL`. Returns where the seal ends.
pub fn seal(bytes: &mut [u8]) -> usize {
    let (place, sum) = find_seal(bytes).expect("a seal");
    bytes[place..][..sum.len()].copy_from_slice(sum.as_bytes());
    place + sum.len()
}

/// Where the checksum stands, and what it has to be.
fn find_seal(bytes: &[u8]) -> Option<(usize, String)> {
    let start = bytes.windows(NAME.len()).take(HEAD_BYTES).position(|window| window == NAME)?;
    Some((start + NAME.len(), format!("{:08x}", crc32fast::hash(bytes.get(start + SEAL.len() + GAP..)?))))
}

fn are_figures(json: &Value) -> bool {
    match json.get("results").unwrap_or(json) {
        Value::Array(runs) => !runs.is_empty() && runs.iter().all(|run| are_figures(run.get("stats").unwrap_or(run))),
        object => [["version", "driver", "frame_ms", "passes"], ["version", "ashlight", "device", "checks"]]
            .iter()
            .any(|fields| fields.iter().all(|field| object.get(field).is_some())),
    }
}

/// Without a ledger, the file only counts as the user's.
pub fn list(bytes: &[u8]) {
    let attempt = |ledger: PathBuf| -> io::Result<()> {
        fs::create_dir_all(crate::atomic::folder_of(&ledger))?;
        if fs::metadata(&ledger).is_ok_and(|it| it.len() > LEDGER_BYTES as u64) {
            fs::write(&ledger, fs::read(&ledger)?.get(LEDGER_BYTES / 2..).unwrap_or_default())?;
        }
        OpenOptions::new().append(true).create(true).open(ledger)?.write_all(ledger_line(bytes).as_bytes())
    };
    _ = ledger().map(attempt);
}

pub fn is_listed(bytes: &[u8]) -> bool {
    ledger().and_then(|path| fs::read_to_string(path).ok()).is_some_and(|lines| lines.contains(&ledger_line(bytes)))
}

fn ledger_line(bytes: &[u8]) -> String {
    format!("{:08x} {}\n", crc32fast::hash(bytes), bytes.len())
}

fn ledger() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("ashlight").join("written"))
}
