//! The machinery behind the list of settings.

use std::fmt;

use serde::Serialize;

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

macro_rules! settings {
    ($(#[doc = $help:literal] $field:ident $key:literal: $type:ty = $default:literal $(, $range:expr)? $(=> $needs:literal)?;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $(#[doc = $help] pub $field: $type,)*
            pub user: UserSettings,
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: value::Value::parse($default).expect("a valid default"),)* user: UserSettings::default() }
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
                    _ if let Some(text) = key.strip_prefix(USER_PREFIX).and_then(|it| self.user.get(it)) => Ok(text),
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
                    _ if let Some(name) = key.strip_prefix(USER_PREFIX) => self.user.set(name, text).map_err(in_setting)?,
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
