//! Values as a scene file spells them.

use glam::Vec3;

pub type Fields = Vec<(&'static str, String)>;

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

pub fn quoted(text: &str) -> String {
    ron::to_string(text).expect("a string")
}
