//! Changes that are laid over a model's own materials, which keep their textures.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Name;
use crate::asset::checked::{Fraction, Positive};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overlay {
    /// The materials' names. Without any, it is for all.
    pub on: Vec<Name>,
    pub set: BTreeMap<String, ParameterValue>,
    pub cutoff: Option<Fraction>,
    pub double_sided: Option<bool>,
    /// Files of GLSL.
    pub surface: Vec<Name>,
    pub deform: Vec<Name>,
    pub reach: Option<Positive>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a number, numbers in brackets, or \"#rrggbb\"")]
pub enum ParameterValue {
    Number(f32),
    Numbers(Vec<f32>),
    Text(String),
}

impl ParameterValue {
    /// As an edit spells it.
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Numbers(numbers) => crate::settings::list(numbers),
            Self::Text(text) => text.clone(),
        }
    }
}
