//! STL, as text or binary. Faces are shaded flat, by their own corners: the normals in such files are often wrong.

use glam::{DVec3, Vec3, Vec4};

use super::cause::{Place, Result, quoted};
use super::job::Job;
use super::{files, limits, scan};
use crate::asset::{Mesh, Model, text};

const TITLE_BYTES: usize = 80;
const HEADER_BYTES: usize = TITLE_BYTES + 4;
/// A normal, three corners and a word for its colour.
const FACET_BYTES: usize = 50;

pub fn load(job: &Job) -> Result<Model> {
    let bytes = files::read(job, job.path)?;
    let (positions, colors) =
        if is_text(&bytes) { (from_text(&text::decode(&bytes))?, Vec::new()) } else { from_binary(job, &bytes)? };
    if positions.is_empty() {
        return Err("holds no faces".into());
    }
    scan::model(
        job,
        &positions,
        Mesh { indices: (0..positions.len() as u32).collect(), colors, ..Mesh::default() },
        None,
    )
}

/// Many binary files start with `solid` too, but their count has a zero in its last byte, or gives their length.
fn is_text(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(HEADER_BYTES)]);
    let fits = facet_count(bytes).is_some_and(|count| HEADER_BYTES + count * FACET_BYTES == bytes.len());
    !fits && !start.contains('\0') && start.trim_start().to_ascii_lowercase().starts_with("solid")
}

fn facet_count(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(TITLE_BYTES..)?.first_chunk()?) as usize)
}

fn from_binary(job: &Job, bytes: &[u8]) -> Result<(Vec<DVec3>, Vec<Vec4>)> {
    let count =
        facet_count(bytes).ok_or_else(|| format!("truncated: `{}` bytes are too few for a header", bytes.len()))?;
    let (facets, _) = bytes[HEADER_BYTES..].as_chunks::<FACET_BYTES>();
    if count > facets.len() {
        return Err(format!("truncated: the header promises `{count}` faces, but there are {}", facets.len()));
    }
    // A writer that streams may never come back to fill the count in.
    let facets = if count == 0 { facets } else { &facets[..count] };
    limits::TRIANGLES.check(facets.len())?;
    job.reserve(3 * facets.len() * (size_of::<DVec3>() + size_of::<Vec3>() + size_of::<Vec4>()))?;
    let corners = facets.iter().flat_map(|facet| facet[12..48].as_chunks::<12>().0);
    let corner = |bytes: &[u8; 12]| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])));
    let words = facets.iter().map(|facet| u16::from_le_bytes([facet[48], facet[49]]));
    Ok((corners.map(|it| corner(it).as_dvec3()).collect(), colors(&bytes[..TITLE_BYTES], words)))
}

/// Five bits a channel. Materialise names a default in the title, has red lowest, and sets the top bit where a face has
/// no colour of its own. VisCAM and SolidView do the opposite of both.
fn colors(title: &[u8], words: impl Iterator<Item = u16> + Clone) -> Vec<Vec4> {
    let default = title.array_windows::<9>().find(|it| it.starts_with(b"COLOR=")).map(|it| [it[6], it[7], it[8]]);
    let has_own = |word: u16| (word >> 15 == 1) == default.is_none();
    if default.is_none() && !words.clone().any(has_own) {
        return Vec::new();
    }
    let shifts = if default.is_some() { [0, 5, 10] } else { [10, 5, 0] };
    let color = |word: u16| match has_own(word) {
        true => shifts.map(|shift| f32::from(word >> shift & 31) / 31.0),
        false => default.unwrap_or([231; 3]).map(|byte| f32::from(byte) / 255.0),
    };
    words.flat_map(|word| [Vec3::from(color(word)).extend(1.0); 3]).collect()
}

/// Of any number of solids.
fn from_text(text: &str) -> Result<Vec<DVec3>> {
    let (mut positions, mut outline, mut is_open) = (Vec::new(), Vec::new(), false);
    for (line, number) in text.split_inclusive('\n').zip(1..).flat_map(|(it, n)| it.split('\r').map(move |it| (it, n)))
    {
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("solid") || is("endsolid") {
                // The name that follows may hold any word.
                words.by_ref().find(|word| word.eq_ignore_ascii_case("facet"));
                is_open = is("solid");
            } else if is("vertex") {
                let [x, y, z] = [(); 3].map(|()| coordinate(words.next()).at("line", number));
                outline.push(DVec3::new(x?, y?, z?));
            } else if is("endloop") {
                if outline.len() < 3 {
                    return Err(format!("line {number}: a face has `{}` corners, and needs 3", outline.len()));
                }
                positions.extend((2..outline.len()).flat_map(|last| [0, last - 1, last]).map(|it| outline[it]));
                outline.clear();
            }
        }
    }
    if !outline.is_empty() || (is_open && !text.trim_end().to_ascii_lowercase().ends_with("endfacet")) {
        return Err("truncated: it ends before `endsolid`".into());
    }
    Ok(positions)
}

fn coordinate(word: Option<&str>) -> Result<f64> {
    let word = word.ok_or("a vertex needs three numbers")?;
    word.parse().or_else(|_| word.replace(',', ".").parse()).map_err(|_| format!("{} is no number", quoted(word)))
}
