//! `bench --baseline`: how times have changed since an earlier run.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::render::Stats;
use crate::watch::FilesRead;

/// The statistics that are compared, as they were written.
#[derive(Deserialize)]
struct Run {
    scene: String,
    device: String,
    size: [u32; 2],
    frame_ms: Times,
    passes: Vec<Pass>,
}

#[derive(Deserialize)]
struct Times {
    median: f64,
}

#[derive(Deserialize)]
struct Pass {
    name: String,
    gpu_ms: f64,
}

pub struct Baseline {
    path: PathBuf,
    runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct SceneChange {
    frame: Change,
    passes: Vec<Change>,
}

/// A time is missing for what ran in only one of the two.
#[derive(Serialize)]
struct Change {
    name: String,
    before_ms: Option<f64>,
    now_ms: Option<f64>,
    percent: Option<f64>,
}

impl Change {
    fn new(name: &str, before_ms: Option<f64>, now_ms: Option<f64>) -> Self {
        let percent = before_ms.zip(now_ms).map(|(before, now)| 100.0 * (now / before - 1.0));
        Self { name: name.into(), before_ms, now_ms, percent: percent.filter(|it| it.is_finite()) }
    }

    fn row(&self, indent: &str) -> String {
        let [before, now] = [self.before_ms, self.now_ms].map(|time| time.map_or("-".into(), |it| format!("{it:.2}")));
        let change = match (self.before_ms, self.now_ms) {
            (None, _) => "new".into(),
            (_, None) => "gone".into(),
            _ => self.percent.map_or("-".into(), |percent| format!("{percent:+.1}%")),
        };
        row([&format!("{indent}{}", self.name.replace(char::is_control, " ")), &before, &now, &change])
    }
}

impl Baseline {
    /// The statistics of one scene, or a list of them.
    pub fn read(path: &Path, files_read: &FilesRead) -> Result<Self> {
        let refusal = |cause: String| Error::in_file(path, format!("{cause}; give what `bench --json` printed"));
        files_read.note(path);
        let file = File::open(path).map_err(|error| Error::in_file(path, error))?;
        let runs = match serde_json::from_reader(BufReader::new(file)).map_err(|error| refusal(error.to_string()))? {
            Value::Array(runs) => runs,
            run => vec![run],
        };
        let checked = |run: Value| match run.get("version") {
            Some(version) if version != 1 => Err(refusal(format!("`version: {version}` is not known; this is 1"))),
            _ => Run::deserialize(run).map_err(|error| refusal(error.to_string())),
        };
        Ok(Self { path: path.into(), runs: runs.into_iter().map(checked).collect::<Result<_>>()? })
    }

    pub fn change_to(&self, stats: &Stats) -> SceneChange {
        let (run, path, scene) =
            (self.runs.iter().find(|run| run.scene == stats.scene), self.path.display(), &stats.scene);
        match run {
            None => tracing::warn!("{path}: there is no scene `{scene}`"),
            Some(Run { device, size: size @ [width, height], .. })
                if (device, size) != (&stats.device, &stats.size) =>
            {
                tracing::warn!("{path}: `{scene}` was timed at {width}x{height} on {device}");
            }
            Some(_) => {}
        }
        let earlier = run.map_or(&[][..], |run| &run.passes);
        let before = |name: &str| earlier.iter().find(|pass| pass.name == name).map(|pass| pass.gpu_ms);
        let present = stats.passes.iter().map(|pass| Change::new(&pass.name, before(&pass.name), Some(pass.gpu_ms)));
        let gone = earlier.iter().filter(|old| stats.passes.iter().all(|pass| pass.name != old.name));
        SceneChange {
            frame: Change::new(scene, run.map(|run| run.frame_ms.median), Some(stats.frame_ms.median)),
            passes: present.chain(gone.map(|old| Change::new(&old.name, Some(old.gpu_ms), None))).collect(),
        }
    }
}

pub fn table(changes: &[SceneChange]) -> String {
    let mut text = format!("\n{}", row(["scene and pass", "before ms", "now ms", "change"]));
    for SceneChange { frame, passes } in changes {
        text += &frame.row("");
        text.extend(passes.iter().map(|pass| pass.row("  ")));
    }
    text
}

fn row([name, before, now, change]: [&str; 4]) -> String {
    format!("{name:<31}{before:>11}{now:>11}{change:>11}\n")
}
