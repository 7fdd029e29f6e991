//! Keeps the paths in a scene file right when it is written to another folder.

use std::path::{Component, Path, PathBuf};

use super::values::quoted;
use crate::atomic::folder_of;
use crate::error::{Error, Result};
use crate::scene::file::{Edits, Node};
use crate::settings::Assignment;

/// The folder that is written to.
pub struct Destination(PathBuf);

impl Destination {
    pub fn of(file: &Path) -> Result<Self> {
        let folder = folder_of(file);
        let missing = |_| Error::in_file(file, format!("there is no folder `{}`", folder.display()));
        folder.canonicalize().map(Self).map_err(missing)
    }

    /// `text`, whose paths start from `folder`, with paths that start from here.
    pub fn adopt(&self, text: &str, folder: &Path) -> Result<String> {
        let mut edits = Edits::default();
        if !Path::new(".").join(folder).canonicalize().is_ok_and(|folder| folder == self.0) {
            for (node, path) in paths_in(&Node::parse(text)) {
                if Path::new(&path).is_relative() {
                    edits.replace(node, self.way_to(&folder.join(path))?);
                }
            }
        }
        Ok(edits.apply(text))
    }

    /// In quotes. It is relative, so that the folders can move together, unless the two share no more than the root.
    pub fn way_to(&self, file: &Path) -> Result<String> {
        // Links are resolved, because `..` leads out of their target. The file keeps its name, even if it is one.
        let resolved = file.file_name().zip(folder_of(file).canonicalize().ok()).map(|(name, it)| it.join(name));
        let absolute = resolved.map_or_else(|| std::path::absolute(file), Ok).map_err(|it| Error::in_file(file, it))?;
        let shared = self.0.components().zip(absolute.components()).take_while(|(a, b)| a == b).count();
        let way: PathBuf = if self.0.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
            let up = self.0.components().skip(shared).map(|_| Component::ParentDir);
            up.chain(absolute.components().skip(shared)).collect()
        } else {
            absolute
        };
        let text =
            way.to_str().ok_or_else(|| Error::in_file(file, "a scene file cannot name a path that is not UTF-8"))?;
        Ok(quoted(&text.replace(std::path::MAIN_SEPARATOR, "/")))
    }
}

fn paths_in<'a>(node: &'a Node) -> Vec<(&'a Node<'a>, String)> {
    let as_path = |item: &'a Node| {
        let (key, value) = (&*item.key, item.content());
        if ["surface", "deform", "effects"].contains(&key) && value.source().starts_with('[') {
            return value.items.iter().map(|file| Some((file, file.string()?))).collect();
        }
        let text = value.items.is_empty().then(|| value.string())??;
        let is_path = match key {
            _ if node.source().starts_with('{') => Assignment::new(key, &text).is_ok_and(|it| it.is_path()),
            "map" | "path" | "stand_in" => true,
            _ => key.ends_with("_map") || item.head == "File",
        };
        is_path.then(|| vec![(value, text)])
    };
    node.items.iter().flat_map(|item| as_path(item).unwrap_or_else(|| paths_in(item))).collect()
}
