//! `ashlight pack`.

use std::path::Path;

use super::args::Options;
use crate::app::output::{self, Kind};
use crate::asset::archive::EXTENSION;
use crate::error::{Error, Result};
use crate::scene;

pub fn run(options: &Options, file: &Path) -> Result<()> {
    let target = options.output.as_ref().ok_or_else(|| Error::usage("`pack` needs --output OUT.ashpack"))?;
    output::check_target(target, &[EXTENSION])?;
    if options.scene.is_some() || options.camera.is_some() || options.plain || !options.set.is_empty() {
        tracing::warn!("an archive holds only files; give --scene, --camera, --plain and --set when you open it");
    }
    if !options.effect.is_empty() {
        let advice = "`ashlight export FILE --effect ... --output OUT.ron` writes one";
        return Err(Error::usage(format!("an archive takes its effects from a scene file; {advice}")));
    }
    super::mistakes::check(Some(file), None)?;
    options.guard().check(target, Kind::Archive)?;
    options.guard().write(target, Kind::Archive, &scene::pack(file, options.root.as_deref(), &options.files_read)?)
}
