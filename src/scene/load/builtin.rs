//! The scene files in `assets/scenes`, which `build.rs` embeds.

use std::path::Path;

use crate::error::{Error, Result};
use crate::names::unknown_name;
use crate::scene::file::Source;

pub const DEFAULT_SCENE: &str = "showcase";

#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    pub text: &'static str,
}

impl Builtin {
    /// In the order of their names.
    pub const ALL: &[Self] = include!(concat!(env!("OUT_DIR"), "/scenes.rs"));

    pub fn find(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|scene| scene.name == name);
        found.ok_or_else(|| Error::usage(unknown_name("scene", name, Self::ALL.iter().map(|scene| scene.name))))
    }

    pub fn summary(&self) -> Result<String> {
        Ok(self.source().parse()?.summary)
    }

    pub(in crate::scene) fn source(&self) -> Source {
        Source::new(&Path::new(self.name).with_extension("ron"), self.text)
    }
}
