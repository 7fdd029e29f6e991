//! Values as a scene file spells them.

use glam::{Quat, Vec3};

use crate::scene::file::{Edits, Node, degrees_of};

pub type Fields = Vec<(&'static str, String)>;

/// Adds to the list `key`. Returns the field to be set, if there is no such list yet.
pub fn extend_list(root: &Node, key: &'static str, items: &[String], edits: &mut Edits) -> Fields {
    root.field(key).into_iter().for_each(|list| edits.append(list, items));
    Fields::from_iter(
        (root.field(key).is_none() && !items.is_empty()).then(|| (key, format!("[{}]", items.join(", ")))),
    )
}

pub fn tuple(items: impl IntoIterator<Item = String>) -> String {
    format!("({})", Vec::from_iter(items).join(", "))
}

/// With as many digits as it takes to read the same numbers back.
pub fn vector(value: Vec3) -> String {
    tuple(value.to_array().map(|number| (number + 0.0).to_string()))
}

/// Rounded, since 45 does not come back from radians as 45.
pub fn degrees(value: f32) -> String {
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

pub fn angles(rotation: Quat) -> String {
    tuple(degrees_of(rotation).to_array().map(degrees))
}

pub fn quoted(text: &str) -> String {
    ron::to_string(text).expect("a string")
}
