//! Finds the map that is meant in a folder, an archive or a `.bsp` file.

use std::path::Path;

use super::assemble::assemble;
use super::bsp::Bsp;
use super::files::{Files, canonical, has_extension};
use super::{Map, builtin};
use crate::asset::AssetError;
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::import::files::name_of;
use crate::asset::import::job::Job;
use crate::names::unknown_name;
use crate::watch::FilesRead;

const NAMES_PER_LINE: usize = 6;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The files may be sound, but the name picks no map from them.
    #[error(transparent)]
    Choice(AssetError),
    #[error(transparent)]
    Content(#[from] AssetError),
}

pub fn holds_maps(path: &Path) -> bool {
    path.is_dir() || has_extension(path, "pk3") || has_extension(path, "bsp")
}

/// Without a `name`, the only map there is.
pub fn open(path: &Path, name: Option<&str>, files_read: &FilesRead) -> std::result::Result<Map, OpenError> {
    let refuse = |cause| OpenError::Choice(AssetError::new(path, cause));
    let whole = std::path::absolute(path).map_err(|error| AssetError::new(path, error))?;
    let folder = whole.parent().unwrap_or(&whole);
    if !path.is_dir() && has_extension(path, "bsp") {
        choose(&[short_name(&name_of(path))], name).map_err(refuse)?;
        let root = folder.parent().filter(|_| name_of(folder).eq_ignore_ascii_case("maps")).unwrap_or(folder);
        return Ok(Job::run(path, files_read, |job| {
            let files = Files::empty(files_read).over(job, root);
            assemble(job, &files, Bsp::parse(&files.read_loose(path)?)?)
        })?);
    }
    let files = if path.is_dir() { Files::of_folder(path, files_read) } else { Files::of_archive(path, files_read) };
    let files = files.map_err(|cause| AssetError::new(path, cause))?;
    let mut names: Vec<_> = files.list("maps", ".bsp").iter().map(|name| short_name(name)).collect();
    if names.is_empty() {
        return Err(AssetError::new(path, "holds no Quake 3 map, which would be `maps/NAME.bsp`").into());
    }
    names.sort();
    let name = choose(&names, name).map_err(refuse)?;
    Ok(Job::run(path, files_read, |job| load(job, &if path.is_dir() { files } else { files.over(job, folder) }, name))?)
}

/// The map that this project makes, through the same reader as any other.
pub fn open_builtin() -> std::result::Result<Map, AssetError> {
    Job::run(Path::new("the built-in map"), &FilesRead::default(), |job| {
        load(job, &Files::in_memory(builtin::files()), builtin::NAME)
    })
}

pub(super) fn load(job: &Job, files: &Files, name: &str) -> Result<Map> {
    let file = format!("maps/{name}.bsp");
    let bytes = files.read(&file)?.ok_or_else(|| format!("{} is not a regular file", quoted(&file)))?;
    Bsp::parse(&bytes).and_then(|bsp| assemble(job, files, bsp)).at("map", quoted(name))
}

fn short_name(file: &str) -> String {
    let file = canonical(file);
    let file = file.strip_prefix("maps/").unwrap_or(&file);
    file.strip_suffix(".bsp").unwrap_or(file).into()
}

fn choose<'a>(names: &'a [String], wanted: Option<&str>) -> Result<&'a str> {
    let known = || names.iter().map(String::as_str);
    match (wanted, names) {
        (Some(wanted), _) => {
            known().find(|name| *name == short_name(wanted)).ok_or_else(|| unknown_name("map", wanted, known()))
        }
        (None, [only]) => Ok(only),
        (None, _) => {
            let lines = names.chunks(NAMES_PER_LINE).map(|line| line.join("  ").replace(char::is_control, "?"));
            Err(format!(
                "holds {} maps; name one, as with --map NAME:\n  {}",
                names.len(),
                Vec::from_iter(lines).join("\n  ")
            ))
        }
    }
}
