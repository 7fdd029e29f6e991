//! One setting with its value, as a flag or a scene file gives it.

use super::value::Value;
use super::{EnvironmentSource, Settings};

/// A key and a value that are known to be valid.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    key: String,
    value: String,
}

impl Assignment {
    pub fn new(key: &str, value: &str) -> Result<Self, String> {
        Settings::default().set(key, value)?;
        Ok(Self { key: key.into(), value: value.into() })
    }

    pub fn fast_quality() -> Self {
        Self { key: "quality".into(), value: "fast".into() }
    }

    /// What they are to be applied to. The last `quality` among them picks that, wherever it stands.
    pub fn defaults_under<'a>(all: impl Iterator<Item = &'a Self>) -> Settings {
        let mut settings = Settings::default();
        all.filter(|it| it.key == "quality").for_each(|it| it.apply(&mut settings));
        Settings::of_quality(settings.quality)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether it decides what the scene holds, and not only how that is drawn.
    pub fn changes_scene(&self) -> bool {
        ["animation", "environment", "ground", "shader", "sun"].contains(&&*self.key) || self.key.starts_with("file.")
    }

    /// In a scene file, such a value starts from the file's folder.
    pub fn is_path(&self) -> bool {
        self.key == "environment" && matches!(Value::parse(&self.value), Ok(EnvironmentSource::File(_)))
    }

    /// The key and the whole of what it needs, if `settings` do not meet that. A default value needs nothing.
    pub fn unmet_need(&self, settings: &Settings) -> Option<(&'static str, &'static str)> {
        let need = Settings::describe().into_iter().find(|setting| setting.key == self.key)?.needs?;
        let (key, wanted) = need.split_once(['=', '>']).expect("a valid need");
        let value = match &settings.environment {
            EnvironmentSource::File(_) if key == "environment" => "FILE".into(),
            _ => settings.get(key).expect("a valid need"),
        };
        let is_met = if need.contains('>') { value != wanted } else { wanted.split('|').any(|it| it == value) };
        (!is_met && settings.get(&self.key) != Settings::default().get(&self.key)).then_some((key, need))
    }

    pub fn apply(&self, settings: &mut Settings) {
        settings.set(&self.key, &self.value).expect("`new` checked it");
    }
}
