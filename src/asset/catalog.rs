//! The names of what a file holds, and the choice among its scenes and variants.

use serde::{Deserialize, Serialize};

/// Each list is in the file's order, which gives the indices. Archives store it as it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Catalog {
    pub scenes: Vec<String>,
    pub default_scene: usize,
    pub cameras: Vec<String>,
    pub lights: Vec<String>,
    pub variants: Vec<String>,
    pub materials: Vec<String>,
    pub extensions: Vec<String>,
    /// Who made it and under what terms: a property, such as `creator`, and its text.
    pub credits: Vec<(String, String)>,
}

/// Each is a name or an index. A model that has no such thing keeps its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub scene: Option<String>,
    pub variant: Option<String>,
}

impl Catalog {
    pub fn scene(&self, choice: &Choice) -> usize {
        choice.scene.as_ref().and_then(|it| find_named(&self.scenes, it)).unwrap_or(self.default_scene)
    }

    pub fn variant(&self, choice: &Choice) -> Option<usize> {
        find_named(&self.variants, choice.variant.as_ref()?)
    }
}

/// By its name, in any letter case, or by its index.
pub fn find_named(names: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let position = |same: fn(&str, &str) -> bool| names.iter().position(|name| same(name.as_ref(), wanted));
    let by_index = || wanted.parse().ok().filter(|&index| index < names.len());
    position(|a, b| a == b).or_else(|| position(str::eq_ignore_ascii_case)).or_else(by_index)
}
