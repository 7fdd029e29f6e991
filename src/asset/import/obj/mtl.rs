//! Parses MTL material libraries. A file or line that cannot be used gets a warning, and the rest is kept.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::statement::{first_word, number, numbers, statements};
use crate::asset::import::distinct::Distinct;
use crate::asset::import::files;
use crate::asset::import::job::{Job, Result, quoted};

/// Materials by name.
pub type Library = HashMap<String, Definition>;

/// One material's statements, by keyword in lower case.
#[derive(Default)]
pub struct Definition {
    /// A single number fills all three channels.
    pub values: HashMap<String, Vec3>,
    pub maps: HashMap<String, MapFile>,
}

pub struct MapFile {
    /// As written.
    pub name: String,
    /// The library, which `name` is relative to.
    pub library: PathBuf,
    pub offset: Vec2,
    pub scale: Vec2,
    pub clamp: bool,
    pub bump_multiplier: f32,
}

/// Takes what follows each `mtllib`: one name, which may hold spaces, or else several.
pub fn read_libraries(job: &Job, lists: &[String]) -> Library {
    let locate = |name: &str| files::locate(job.path, name.trim_matches('"'));
    let mut paths = Distinct::default();
    for list in lists {
        let found =
            locate(list).map_or_else(|| list.split_whitespace().filter_map(locate).collect(), |path| vec![path]);
        if found.is_empty() {
            job.warn(format!("the material library {} is missing", quoted(list)));
        }
        found.into_iter().for_each(|path| _ = paths.add(path));
    }
    let mut library = Library::new();
    for path in &paths.items {
        match files::read(job, path) {
            Ok(bytes) => parse(job, path, &files::text(&bytes), &mut library),
            Err(cause) => job.warn(format!("the material library {} {cause}", quoted(&files::name_of(path)))),
        }
    }
    library
}

fn parse(job: &Job, path: &Path, text: &str, library: &mut Library) {
    let mut current = &mut Definition::default();
    for statement in statements(text) {
        let (keyword, rest) = statement.parts();
        let keyword = keyword.to_lowercase();
        let outcome = match keyword.as_str() {
            "newmtl" => {
                current = library.entry(rest.into()).or_default();
                Ok(())
            }
            "kd" | "ks" | "ke" | "ns" | "ni" | "d" | "tr" | "pr" | "pm" | "ps" | "pc" | "pcr" => {
                value(rest).map(|value| _ = current.values.insert(keyword, value))
            }
            "map_kd" | "map_ks" | "map_ke" | "map_d" | "map_pr" | "map_pm" | "map_bump" | "bump" | "norm" => {
                map_file(path, rest).map(|file| _ = current.maps.insert(keyword, file))
            }
            _ => Ok(()),
        };
        if let Err(cause) = outcome {
            job.warn(format!("{}, line {}: {cause}; the line is ignored", files::name_of(path), statement.line));
        }
    }
}

fn value(text: &str) -> Result<Vec3> {
    let (channels, count) = numbers(text, 1)?;
    Ok(if count == 3 { channels.into() } else { Vec3::splat(channels[0]) })
}

/// Options come first. All that follows them is the file's name, spaces included.
fn map_file(library: &Path, mut text: &str) -> Result<MapFile> {
    let (mut offset, mut scale, mut clamp, mut bump_multiplier) = (Vec2::ZERO, Vec2::ONE, false, 1.0);
    loop {
        let (option, mut rest) = first_word(text);
        match option {
            "-o" => take_numbers(&mut rest, offset.as_mut()),
            "-s" => take_numbers(&mut rest, scale.as_mut()),
            "-bm" => take_numbers(&mut rest, std::slice::from_mut(&mut bump_multiplier)),
            "-t" | "-mm" | "-boost" | "-texres" => take_numbers(&mut rest, &mut []),
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                let setting;
                (setting, rest) = first_word(rest);
                clamp |= (option, setting) == ("-clamp", "on");
            }
            "" => return Err("the map names no file".into()),
            _ => break,
        }
        text = rest;
    }
    Ok(MapFile { name: text.trim_matches('"').into(), library: library.into(), offset, scale, clamp, bump_multiplier })
}

/// Takes the numbers at the start of `text`, and keeps as many as `kept` holds.
fn take_numbers(text: &mut &str, kept: &mut [f32]) {
    let mut slots = kept.iter_mut();
    while let (word, rest) = first_word(text)
        && let Ok(value) = number(word)
    {
        if let Some(slot) = slots.next() {
            *slot = value;
        }
        *text = rest;
    }
}
