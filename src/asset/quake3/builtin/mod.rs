//! A small map compiler, and the cloister that it builds: the files of a game that need not be installed.

mod bake;
pub(super) mod compile;
mod parts;
mod plan;
mod sheet;
mod textures;
mod tree;

use std::collections::BTreeMap;

pub const NAME: &str = "cloister";

pub fn files() -> BTreeMap<String, Vec<u8>> {
    let (bsp, mut files) = rayon::join(|| compile::compile(&plan::cloister()), textures::files);
    files.insert(format!("maps/{NAME}.bsp"), compile::bytes(&bsp));
    files.insert(format!("scripts/{NAME}.shader"), include_bytes!("cloister.shader").into());
    files
}
