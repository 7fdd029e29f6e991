//! The console's commands. Nothing here draws.

mod completion;
mod prompt;

use std::path::PathBuf;

use crate::asset::Transform;
use crate::names::unknown_name;
use crate::scene::{Address, Edit, Editable, LAST_SECOND, is_scene_file};
use crate::settings::{Settings, USER_PREFIX};
pub use prompt::Prompt;

/// Each one's name, arguments and meaning.
const COMMANDS: [(&str, &str, &str); 19] = [
    ("help", "[COMMAND | KEY]", "Explains the commands, or a setting"),
    ("set", "KEY VALUE", "Changes a setting, whatever the scene says"),
    ("get", "[KEY]", "Shows a setting and those under it, or all"),
    ("reset", "[KEY]", "Leaves a setting, or all, to the scene again"),
    ("material", "[NAME [KEY VALUE]]", "Lists the materials, shows one, or changes it"),
    ("light", "[NAME [KEY VALUE]]", "Lists the lights, shows one, or changes it"),
    ("select", "[NAME]", "Selects an entity or a node, or nothing"),
    ("undo", "", "Takes back the last edit or setting"),
    ("redo", "", "Does it again"),
    ("time", "SECONDS", "Pauses at that time"),
    ("compare", "[KEY A B]", "Puts two values under a wipe; `truth` is the path tracer"),
    ("probe", "X Y [IMAGE]", "Shows a pixel's exact values"),
    ("scene", "NAME [MODEL]", "Opens a built-in scene"),
    ("load", "FILE", "Opens a model or a scene file"),
    ("save", "[FILE.ron]", "Writes the scene as it is now"),
    ("discard", "", "Leaves without saving, when that has been asked"),
    ("screenshot", "[FILE]", "Writes the picture as .png or .exr"),
    ("capture", "[FILE.rdc]", "Captures the next frame with RenderDoc"),
    ("quit", "", "Closes the window"),
];

#[derive(Debug, PartialEq)]
pub enum Command {
    /// A line that is yet to be parsed.
    Typed(String),
    Help(Option<String>),
    /// A key and a value, which are yet to be checked.
    Set(String, String),
    Get(Option<String>),
    Reset(Option<String>),
    /// All of a kind, or the parameters of one.
    List(Editable, Option<String>),
    Edit(Edit),
    /// With its subject.
    Scene(String, Option<PathBuf>),
    Load(PathBuf),
    Save(Option<PathBuf>),
    Discard,
    Select(Option<String>),
    Undo,
    Redo,
    Time(f64),
    /// A key and two values. Without them it opens or closes the wipe.
    Compare(Option<[String; 3]>),
    Probe([u32; 2], Option<String>),
    Arrange(Arrangement),
    Screenshot(Option<PathBuf>),
    Capture(Option<PathBuf>),
    /// One of the scene's keys, which only the overlay sends.
    Press(String),
    Quit,
}

/// What the inspector's controls and keys ask for.
#[derive(Debug, PartialEq)]
pub enum Arrangement {
    Select(Option<Address>),
    Place(Address, Transform),
    Hide(Address, bool),
    /// The selection, or else all again.
    Isolate,
    Frame,
    /// Of the kind that a scene file calls so.
    AddLight(&'static str),
    /// Makes the studio's sun an entity, which can be moved.
    AdoptSun,
    Remove,
}

impl Command {
    /// The last argument is the rest of the line, so spaces in it need no quotes.
    pub fn parse(line: &str) -> Result<Self, String> {
        let (name, rest) = first_word(line, &[]);
        Ok(match (name, rest) {
            ("help", topic) => Self::Help(topic.map(Into::into)),
            ("set", Some(rest)) => match first_word(rest, &['=']) {
                (key, Some(value)) => Self::Set(key.into(), value.into()),
                _ => return Err(usage(name)),
            },
            ("get", key) => Self::Get(key.map(Into::into)),
            ("reset", None) => Self::Reset(None),
            ("reset", Some(key)) if key.starts_with(USER_PREFIX) => Self::Reset(Some(key.into())),
            ("reset", Some(key)) => Settings::default().get(key).map(|_| Self::Reset(Some(key.into())))?,
            ("material", rest) => Self::about(Editable::Material, rest),
            ("light", rest) => Self::about(Editable::Light, rest),
            ("scene", Some(rest)) => match first_word(rest, &[]) {
                (_, Some(file)) if is_scene_file(file.as_ref()) => {
                    return Err(format!("`{file}` is a scene itself; open it with `load`"));
                }
                (name, subject) => Self::Scene(name.into(), subject.map(Into::into)),
            },
            ("load", Some(path)) => Self::Load(path.into()),
            ("save", path) => Self::Save(path.map(Into::into)),
            ("discard", None) => Self::Discard,
            ("select", name) => Self::Select(name.map(Into::into)),
            ("undo", None) => Self::Undo,
            ("redo", None) => Self::Redo,
            ("time", Some(seconds)) => {
                let time = seconds.parse().ok().filter(|time| (0.0..f64::from(LAST_SECOND)).contains(time));
                Self::Time(time.ok_or_else(|| format!("give seconds from 0 to {LAST_SECOND}, not `{seconds}`"))?)
            }
            ("compare", None) => Self::Compare(None),
            ("compare", Some(rest)) => {
                let words = Vec::from_iter(rest.split_whitespace().map(String::from));
                Self::Compare(Some(words.try_into().map_err(|_| usage(name))?))
            }
            ("probe", Some(rest)) => {
                let (x, rest) = first_word(rest, &[',']);
                let (y, image) = first_word(rest.unwrap_or_default(), &[]);
                let (x, y) = x.parse().ok().zip(y.parse().ok()).ok_or_else(|| usage(name))?;
                Self::Probe([x, y], image.map(Into::into))
            }
            ("screenshot", path) => Self::Screenshot(path.map(Into::into)),
            ("capture", path) => Self::Capture(path.map(Into::into)),
            ("quit", None) => Self::Quit,
            _ => return Err(usage(name)),
        })
    }

    /// Names and values may have spaces, so the last word that is a parameter parts them.
    fn about(kind: Editable, rest: Option<&str>) -> Self {
        let split = |parameter| {
            let (name, value) = [" ", "="].iter().find_map(|end| rest?.rsplit_once(&format!(" {parameter}{end}")))?;
            Some(Edit::new(kind, name.trim(), parameter, value.trim()))
        };
        let edit = kind.parameters().into_iter().filter_map(|it| split(it.name)).max_by_key(|edit| edit.name.len());
        edit.map_or_else(|| Self::List(kind, rest.map(Into::into)), Self::Edit)
    }
}

pub fn help(topic: Option<&str>) -> Result<String, String> {
    let explain = |(name, arguments, meaning): &(&str, &str, &str)| format!("{name:<11}{arguments:<20}{meaning}");
    let Some(topic) = topic else { return Ok(COMMANDS.each_ref().map(explain).join("\n")) };
    let settings = Settings::describe();
    let command = COMMANDS.iter().find(|(name, ..)| *name == topic).map(explain);
    let setting = || settings.iter().find(|setting| setting.key == topic).map(ToString::to_string);
    let topics = command_names().into_iter().chain(settings.iter().map(|setting| setting.key));
    command.or_else(setting).ok_or_else(|| unknown_name("command or setting", topic, topics))
}

fn command_names() -> [&'static str; COMMANDS.len()] {
    COMMANDS.map(|(name, ..)| name)
}

fn usage(typed: &str) -> String {
    match COMMANDS.iter().find(|(name, ..)| *name == typed) {
        Some((name, arguments, _)) => format!("usage: {name} {arguments}").trim_end().into(),
        None => unknown_name("command", typed, command_names()),
    }
}

/// And the rest, if there is any. A word ends at a space or one of `separators`.
fn first_word<'a>(text: &'a str, separators: &[char]) -> (&'a str, Option<&'a str>) {
    let ends_word = |character: char| character.is_whitespace() || separators.contains(&character);
    match text.trim().split_once(ends_word) {
        Some((word, rest)) => (word, Some(rest.trim_start_matches(ends_word)).filter(|rest| !rest.is_empty())),
        None => (text.trim(), None),
    }
}

#[cfg(test)]
mod tests;
