//! The machinery behind the list of settings.

use std::fmt;

use serde::Serialize;

use super::value::Value;
use super::{EnvironmentSource, Settings};

/// One setting, as `--list-settings` shows it.
#[derive(Serialize)]
pub struct Description {
    pub key: &'static str,
    pub default: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<&'static [&'static str]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    #[serde(skip)]
    pub is_whole_number: bool,
    pub help: &'static str,
    /// What it does nothing without: `KEY=A`, `KEY=A|B` or `KEY>0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<&'static str>,
}

impl fmt::Display for Description {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let choices = self.values.map(|values| values.join(", "));
        let accepted = choices.or(self.range.map(|[low, high]| format!("{low} to {high}")));
        let accepted = accepted.map(|text| format!("  ({text})")).unwrap_or_default();
        let needs = self.needs.map(|needs| format!(" Needs {needs}.")).unwrap_or_default();
        write!(out, "{}={}{accepted}\n    {}{needs}", self.key, self.default, self.help)
    }
}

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

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn value(&self) -> &str {
        &self.value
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

macro_rules! settings {
    ($(#[doc = $help:literal] $field:ident $key:literal: $type:ty = $default:literal $(, $range:expr)? $(=> $needs:literal)?;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: value::Value::parse($default).expect("a valid default"),)* }
            }
        }

        impl Settings {
            pub fn describe() -> Vec<Description> {
                vec![$(Description {
                    key: $key,
                    default: $default,
                    values: <$type as value::Value>::CHOICES,
                    range: None$(.or(Some([*$range.start(), *$range.end()].map(f64::from))))?,
                    is_whole_number: <$type as value::Value>::IS_WHOLE_NUMBER,
                    help: $help.trim(),
                    needs: None$(.or(Some($needs)))?,
                },)*]
            }

            /// The value as `--set` takes it.
            pub fn get(&self, key: &str) -> Result<String, String> {
                match key {
                    $($key => Ok(value::Value::text(&self.$field)),)*
                    _ => Err(crate::names::unknown_name("setting", key, [$($key),*])),
                }
            }

            fn set(&mut self, key: &str, text: &str) -> Result<(), String> {
                let in_setting = |cause| format!("setting `{key}`: {cause}");
                match key {
                    $($key => {
                        self.$field = value::Value::parse(text).map_err(in_setting)?;
                        $(value::check_range(self.$field, $range).map_err(in_setting)?;)?
                    })*
                    _ => return Err(crate::names::unknown_name("setting", key, [$($key),*])),
                }
                Ok(())
            }
        }
    };
}
pub(super) use settings;

macro_rules! choice {
    ($name:ident { $($variant:ident $text:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
        }

        impl value::Value for $name {
            const CHOICES: Option<&'static [&'static str]> = Some(&[$($text),*]);

            fn parse(text: &str) -> Result<Self, String> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(crate::names::unknown_name("value", text, [$($text),*])),
                }
            }

            fn text(&self) -> String {
                match self {
                    $(Self::$variant => $text.into(),)*
                }
            }
        }
    };
}
pub(super) use choice;
