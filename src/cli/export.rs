//! `ashlight export`.

use std::path::PathBuf;
use std::time::Instant;

use super::args::Options;
use crate::app::output::{self, Kind};
use crate::error::{Error, Result};
use crate::scene::{Builtin, DEFAULT_SCENE};

pub fn run(mut options: Options, file: Option<PathBuf>) -> Result<()> {
    super::mistakes::check(file.as_deref(), options.scene.as_deref())?;
    let builtin = Builtin::find(options.scene.as_deref().unwrap_or(DEFAULT_SCENE))?;
    let path = options.output.take().ok_or_else(|| Error::usage("`export` needs --output OUT.ron"))?;
    output::check_target(&path, &["ron"])?;
    let has_flags = options.plain || options.camera.is_some() || options.time.is_some();
    if file.is_none() && !has_flags && options.set.is_empty() && options.effect.is_empty() {
        return options.guard().write(&path, Kind::Exported, builtin.text.as_bytes());
    }
    let job = options.job(file, Instant::now())?;
    let mut scene = job.scene.load()?;
    scene.seek(job.time.unwrap_or(scene.best_time()))?;
    let bytes = scene.to_file(&path)?;
    job.guard.write(&path, Kind::Exported, &bytes)?;
    output::provenance::list(&bytes);
    Ok(())
}
