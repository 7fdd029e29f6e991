//! The scene file, as users write it. `docs/scene-files.md` describes it; every field here is a promise.

mod action;
mod contradictions;
mod deform;
mod effects;
pub mod emitter;
mod entity;
mod example;
mod light;
mod material;
mod mistake;
mod references;
mod simulation;
pub mod spelling;
mod text;
mod tree;
mod water;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ron::extensions::Extensions;
use serde::Deserialize;

use crate::asset::archive::Files;
use crate::asset::checked::{Number, Positive, Vector, Within};
use crate::asset::text::readable;
use crate::asset::{Access, AssetError};
pub use action::{Action, Effect, Trigger};
pub use deform::Deformer;
pub use effects::{Electricity, Haze};
pub use emitter::Emitter;
pub use entity::{Copies, Entity, MapSource, ModelSource, Motion, Moved};
pub use light::{Baking, Cookie, Flare, Light};
pub use material::Material;
use references::Origin;
pub use simulation::{Cloth, Collider, Pin, RigidBody, Walk};
pub use text::{Assignments, Name};
pub use tree::{Edits, Node};
pub use water::Water;

const VERSION: u32 = 1;

/// How deep `children` may nest.
const DEEPEST_CHILD: usize = 64;
/// Of the parser's own levels, which is enough for that.
const DEEPEST_VALUE: usize = 512;

/// Scene time is limited to a day, which bounds the work that a seek can take.
pub const LAST_SECOND: i32 = 86_400;

pub type Seconds = Within<0, LAST_SECOND>;

#[derive(Default, Deserialize)]
#[serde(rename = "Scene", default, deny_unknown_fields)]
pub struct SceneFile {
    version: u32,
    pub summary: String,
    /// The best moment.
    pub time: Seconds,
    pub settings: Assignments,
    pub camera: Option<Camera>,
    /// Opposite corners of the box that the ground lies under, and that a fitted camera shows.
    pub extent: Option<(Vector, Vector)>,
    /// A model that takes the subject's place.
    pub stand_in: Option<Name>,
    /// In m/s², along -Y.
    pub gravity: Option<Within<0, 100>>,
    pub walk: Option<Walk>,
    pub materials: BTreeMap<String, Material>,
    pub entities: Vec<Entity>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub eye: Vector,
    pub target: Vector,
    #[serde(default = "default_fov")]
    pub fov: Within<1, 179>,
    /// Anticlockwise, about the line of sight.
    #[serde(default)]
    pub roll: Within<-180, 180>,
    /// In place of `fov`.
    pub orthographic: Option<Orthographic>,
    /// Further stops of a closed path.
    #[serde(default)]
    pub path: Vec<CameraStop>,
    /// Seconds for one round of the path.
    #[serde(default = "default_period")]
    pub period: Within<1, LAST_SECOND>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orthographic {
    pub height: Positive,
    /// What is drawn starts at `near` and is `depth` deep.
    #[serde(default)]
    pub near: Number,
    pub depth: Positive,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraStop {
    pub eye: Vector,
    pub target: Vector,
}

fn default_fov() -> Within<1, 179> {
    Within(45.0)
}

fn default_period() -> Within<1, LAST_SECOND> {
    Within(30.0)
}

/// A scene file's text, and where it came from.
pub struct Source {
    pub path: PathBuf,
    text: String,
    origin: Origin,
    /// For the models that it names.
    pub access: Access,
    files: Mutex<Files>,
}

impl Source {
    pub fn new(path: &Path, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').to_owned();
        Self { path: path.to_owned(), text, origin: Origin::Folder, access: Access::default(), files: Mutex::default() }
    }

    pub fn parse(&self) -> Result<SceneFile, AssetError> {
        #[derive(Deserialize)]
        #[serde(rename = "Scene")]
        struct Header {
            version: u32,
        }
        // The version comes first, so that a newer file is not blamed for its new fields.
        let Header { version } = self.deserialize()?;
        if version != VERSION {
            return Err(AssetError::new(&self.path, format!("`version: {version}` is not known; this is {VERSION}")));
        }
        let file = self.deserialize()?;
        self.check_contradictions().map(|()| file)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Paths in a scene file start from its folder.
    pub fn resolve(&self, relative: impl AsRef<Path>) -> PathBuf {
        spelling::on_disk(self.path.parent().unwrap_or(Path::new("")).join(relative))
    }

    /// An error at the place where `name` stands.
    pub fn error_at(&self, name: &Name, cause: impl ToString) -> AssetError {
        // A name with escapes is a copy, and has to be looked for.
        match name.offset_in(&self.text).or_else(|| Some(self.text.find(&format!("{:?}", name.text))? + 1)) {
            // The name's place is that of its opening quote.
            Some(offset) => self.error_at_offset(offset.saturating_sub(1), &cause.to_string()),
            None => AssetError::new(&self.path, readable(&cause.to_string())),
        }
    }

    fn error_at_offset(&self, offset: usize, cause: &str) -> AssetError {
        let before = &self.text[..offset];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        self.error_on(before.matches('\n').count() + 1, column, cause)
    }

    fn error_on(&self, line: usize, column: usize, cause: &str) -> AssetError {
        AssetError::new(&self.path, format!("line {line}, column {column}: {}", readable(cause)))
    }

    fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> Result<T, AssetError> {
        from_ron(&self.text).map_err(|error| {
            self.error_on(error.span.start.line, error.span.start.col, &mistake::explain(&self.text, &error))
        })
    }
}

fn from_ron<'a, T: Deserialize<'a>>(text: &'a str) -> ron::error::SpannedResult<T> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.with_recursion_limit(DEEPEST_VALUE).from_str(text)
}
