//! Recognises a file given for a scene, a scene given for a file, and a model's folder given for the model.

use std::path::Path;

use crate::asset::MODELS;
use crate::error::{Error, Result};
use crate::names::unknown_name;
use crate::scene::Builtin;

const MAPS: [&str; 2] = ["bsp", "pk3"];
/// Downloads keep the model this many folders down, at most.
const DEPTH: usize = 2;
const MOST_ENTRIES: usize = 10_000;

pub fn check(file: Option<&Path>, scene: Option<&str>) -> Result<()> {
    if let Some(name) = scene.filter(|name| is_opened(Path::new(name)) || ends_in(Path::new(name), &MAPS)) {
        return Err(Error::usage(format!("--scene takes a built-in scene's name; open a file as `ashlight {name}`")));
    }
    match file {
        Some(folder) if folder.is_dir() => check_folder(folder),
        Some(path) if path.extension().is_none() && !path.exists() => {
            let name = path.to_string_lossy();
            Err(Error::usage(match Builtin::find(&name) {
                Ok(_) => format!("there is no file `{name}`; for the built-in scene, give `--scene {name}`"),
                Err(_) => unknown_name("file or --scene", &name, Builtin::ALL.iter().map(|scene| scene.name)),
            }))
        }
        _ => Ok(()),
    }
}

fn check_folder(folder: &Path) -> Result<()> {
    let (mut found, mut level) = (Vec::new(), vec![folder.to_owned()]);
    for _ in 0..=DEPTH {
        let entries = level.iter().flat_map(std::fs::read_dir).flatten().flatten().take(MOST_ENTRIES);
        level = entries.map(|entry| entry.path()).collect();
        level.sort();
        found.extend(level.iter().cloned());
    }
    let mut openable = found.iter().filter(|path| is_opened(path)).map(|path| format!("`{}`", path.display()));
    match openable.next().filter(|_| !found.iter().any(|path| ends_in(path, &MAPS))) {
        Some(first) => {
            Err(Error::usage(format!("`{}` is a folder; name a file in it, such as {first}", folder.display())))
        }
        None => Ok(()),
    }
}

fn is_opened(path: &Path) -> bool {
    ends_in(path, &MODELS) || ends_in(path, &["ron"])
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| crate::app::output::has_extension(path, extension))
}
