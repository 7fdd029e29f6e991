//! Parses MTL material libraries. A file or line that cannot be used gets a warning, and the rest is kept.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec2, Vec3};

use super::images::Reading;
use super::statement::{first_word, number, numbers, statements};
use crate::asset::LARGEST_FACTOR;
use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::distinct::Distinct;
use crate::asset::import::files;
use crate::asset::import::job::Job;
use crate::asset::text;

/// Those that exporters also write after a file's name.
const LATE_OPTIONS: [&str; 6] = [" -bm ", " -o ", " -s ", " -mm ", " -clamp ", " -imfchan "];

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
    pub placement: Placement,
    pub reading: Reading,
    pub bump_multiplier: f32,
}

/// Where a map lies on OBJ's coordinates.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub offset: Vec2,
    pub scale: Vec2,
    pub clamp: bool,
}

/// Takes what follows each `mtllib`: one name, which may hold spaces, or else several.
pub fn read_libraries(job: &Job, lists: &[String]) -> Result<Library> {
    let exists = |name: &str| job.locate(&[job.path], name.trim_matches('"')) != Ok(None);
    let mut paths = Distinct::default();
    for list in lists {
        let is_several = !exists(list) && list.split_whitespace().any(exists);
        for name in if is_several { list.split_whitespace().collect() } else { vec![list.as_str()] } {
            if let Some(path) = job.locate_optional("material library", &[job.path], name.trim_matches('"'))? {
                paths.add(path);
            }
        }
    }
    let mut library = Library::new();
    for path in &paths.items {
        match files::read(job, path) {
            Ok(bytes) => parse(job, path, &text::decode(&bytes), &mut library),
            Err(cause) => job.warn(format!("the material library {} {cause}", quoted(&files::name_of(path)))),
        }
    }
    Ok(library)
}

fn parse(job: &Job, path: &Path, text: &str, library: &mut Library) {
    let mut current = &mut Definition::default();
    for statement in statements(text) {
        let (keyword, rest) = statement.parts();
        let keyword = keyword.to_lowercase();
        let outcome = match keyword.as_str() {
            "newmtl" => {
                current = library.entry(text::readable(rest)).or_default();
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
    let value = if count == 3 { channels.into() } else { DVec3::splat(channels[0]) };
    Some(value.as_vec3()).filter(|value| value.is_finite()).ok_or_else(|| format!("{} is not finite", quoted(text)))
}

/// Options stand before or after the file's name, which may hold spaces.
fn map_file(library: &Path, mut text: &str) -> Result<MapFile> {
    let mut placement = Placement { offset: Vec2::ZERO, scale: Vec2::ONE, clamp: false };
    let (mut channel, mut base_and_gain, mut bump_multiplier) = (None, [0.0, 1.0], 1.0);
    let mut name = "";
    while !text.is_empty() {
        let (option, mut rest) = first_word(text);
        match option {
            "-o" => take_numbers(&mut rest, placement.offset.as_mut()),
            "-s" => take_numbers(&mut rest, placement.scale.as_mut()),
            "-bm" => take_numbers(&mut rest, std::slice::from_mut(&mut bump_multiplier)),
            "-mm" => take_numbers(&mut rest, &mut base_and_gain),
            "-t" | "-boost" | "-texres" => take_numbers(&mut rest, &mut []),
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                let setting;
                (setting, rest) = first_word(rest);
                placement.clamp |= (option, setting) == ("-clamp", "on");
                channel = setting.chars().next().filter(|_| option == "-imfchan").or(channel);
            }
            _ if name.is_empty() => {
                let end = LATE_OPTIONS.iter().filter_map(|option| text.find(option)).min();
                (name, rest) = text.split_at(end.unwrap_or(text.len()));
            }
            _ => {}
        }
        text = rest.trim_start();
    }
    if name.is_empty() {
        return Err("the map names no file".into());
    }
    let reading = Reading { channel, base_and_gain: base_and_gain.map(Into::into) };
    Ok(MapFile {
        name: name.trim().trim_matches('"').into(),
        library: library.into(),
        placement,
        reading,
        bump_multiplier,
    })
}

/// Takes the numbers at the start of `text`, and keeps as many as `kept` holds.
fn take_numbers(text: &mut &str, kept: &mut [f32]) {
    let mut slots = kept.iter_mut();
    while let (word, rest) = first_word(text)
        && let Ok(value) = number(word)
        && value.is_finite()
    {
        if let Some(slot) = slots.next() {
            *slot = (value as f32).clamp(-LARGEST_FACTOR, LARGEST_FACTOR);
        }
        *text = rest;
    }
}
