//! Strings and settings in a scene file.

use std::fmt::{self, Formatter};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use crate::settings::{self, Assignment, USER_PREFIX};

/// A string that refers to something, and remembers where it stands in case that does not exist.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// Of the text in the parsed source, which the parser lends unless it has escapes.
    address: usize,
}

impl Name {
    pub fn offset_in(&self, source: &str) -> Option<usize> {
        self.address.checked_sub(source.as_ptr().addr()).filter(|&offset| offset < source.len())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameVisitor;

        impl Visitor<'_> for NameVisitor {
            type Value = Name;

            fn expecting(&self, formatter: &mut Formatter) -> fmt::Result {
                formatter.write_str("a name in quotes")
            }

            fn visit_str<E>(self, text: &str) -> Result<Name, E> {
                Ok(Name { text: text.into(), address: text.as_ptr().addr() })
            }
        }
        deserializer.deserialize_str(NameVisitor)
    }
}

/// A map of settings. Values are numbers, `true`, `false` or strings.
#[derive(Clone, Default)]
pub struct Assignments(pub Vec<Assignment>);

impl<'de> Deserialize<'de> for Assignments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Assignments {
    type Value = Self;

    fn expecting(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str("settings, such as { \"exposure\": 2 }")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            self.0.push(entries.next_value_seed(ValueOf(&key))?);
        }
        Ok(self)
    }
}

/// Checks a setting while the parser is still at its value, so that an error has that line.
struct ValueOf<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for ValueOf<'_> {
    type Value = Assignment;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Assignment, D::Error> {
        let Self(key) = self;
        let text = match ron::Value::deserialize(deserializer)? {
            ron::Value::String(text) => text,
            ron::Value::Bool(flag) => flag.to_string(),
            ron::Value::Number(number) => number.into_f64().to_string(),
            list @ ron::Value::Seq(_) if key.starts_with(USER_PREFIX) => {
                settings::list(&list.into_rust::<Vec<f32>>().map_err(de::Error::custom)?)
            }
            _ => return Err(de::Error::custom(format!("setting `{key}`: give a number, or a word in quotes"))),
        };
        Assignment::new(key, &text).map_err(de::Error::custom)
    }
}
