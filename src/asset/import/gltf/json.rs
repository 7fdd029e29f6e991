//! Reads glTF's JSON, also as lax serializers write it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::asset::import::cause::Result;
use crate::asset::import::job::Job;

const OPTIONAL_REFERENCES: [&str; 6] = ["index", "sampler", "source", "material", "skin", "camera"];
/// How the names of lists of numbers end that have a default.
const VECTORS: [&str; 9] =
    ["Factor", "Color", "color", "translation", "rotation", "scale", "matrix", "offset", "weights"];

pub fn parse<T: DeserializeOwned>(job: &Job, text: &str) -> Result<T> {
    let invalid = |error| format!("invalid glTF: {error}");
    serde_json::from_str(text).or_else(|error| {
        let Ok(mut tree) = serde_json::from_str(&without_non_numbers(text)) else { return Err(invalid(error)) };
        if !(mend(&mut tree) || error.is_syntax()) {
            return Err(invalid(error));
        }
        job.warn("some members of its JSON are `null`, `NaN` or malformed, and are ignored");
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

/// Returns whether anything changed.
fn mend(value: &mut Value) -> bool {
    match value {
        Value::Object(members) => {
            let (count, mut changed) = (members.len(), false);
            members.retain(|key, member| {
                changed |= mend(member) | member.as_array_mut().is_some_and(|items| mend_list(key, items));
                !is_absent(key, member)
            });
            changed || members.len() < count
        }
        Value::Array(items) => items.iter_mut().fold(false, |changed, item| mend(item) | changed),
        _ => false,
    }
}

fn mend_list(key: &str, items: &mut Vec<Value>) -> bool {
    let count = items.len();
    match key {
        "children" | "extensionsUsed" | "extensionsRequired" => items.retain(|item| !item.is_null()),
        // Colours are written with an alpha that they should not have, and without one that they should.
        "baseColorFactor" | "diffuseFactor" if count == 3 => items.push(1.into()),
        "baseColorFactor" | "diffuseFactor" => {}
        _ if count == 4 && (key == "color" || key.ends_with("Factor") || key.ends_with("Color")) => items.truncate(3),
        _ => {}
    }
    items.len() != count
}

fn is_absent(key: &str, member: &Value) -> bool {
    match member {
        Value::Null => true,
        // Serializers written in C write this for a reference to nothing.
        Value::Number(number) => number.as_i64() == Some(-1) && OPTIONAL_REFERENCES.contains(&key),
        Value::Array(items) => VECTORS.iter().any(|end| key.ends_with(end)) && items.iter().any(Value::is_null),
        Value::Object(members) => key.ends_with("Texture") && !members.contains_key("index"),
        _ => false,
    }
}
