//! Reads glTF's JSON, also as lax serializers write it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::asset::import::job::{Job, Result};

pub fn parse<T: DeserializeOwned>(job: &Job, text: &str) -> Result<T> {
    let invalid = |error| format!("invalid glTF: {error}");
    serde_json::from_str(text).or_else(|error| {
        let Ok(mut tree) = serde_json::from_str(&without_non_numbers(text)) else { return Err(invalid(error)) };
        if !(remove_nulls(&mut tree) || error.is_syntax()) {
            return Err(invalid(error));
        }
        job.warn("its JSON has `null` or `NaN` for some members, which count as absent");
        serde_json::from_value(tree).map_err(invalid)
    })
}

/// Python writes these where JSON has no number.
fn without_non_numbers(text: &str) -> String {
    let mut is_escaped = false;
    let is_quote = |letter: char| {
        let ends = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        ends
    };
    let to_null = |code: &str| code.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
    let pieces = text.split_inclusive(is_quote).enumerate();
    pieces.map(|(place, piece)| if place % 2 == 0 { to_null(piece) } else { piece.into() }).collect()
}

/// Returns whether there were any.
fn remove_nulls(value: &mut Value) -> bool {
    let (found, children): (_, Vec<_>) = match value {
        Value::Object(members) => {
            let count = members.len();
            members.retain(|_, member| !member.is_null());
            (members.len() < count, members.values_mut().collect())
        }
        Value::Array(items) => (false, items.iter_mut().collect()),
        _ => return false,
    };
    children.into_iter().fold(found, |found, child| remove_nulls(child) | found)
}
