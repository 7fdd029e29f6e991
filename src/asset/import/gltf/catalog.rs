//! The names of what a file holds, and its credits.

use std::collections::HashMap;

use serde_json::Value;

use super::schema::Document;
use crate::asset::Catalog;
use crate::asset::text::readable;

pub fn read(document: &Document) -> Catalog {
    let node_names =
        HashMap::<_, _>::from_iter(document.nodes.iter().rev().filter_map(|node| Some((node.camera?.0, &node.name))));
    let cameras = document.cameras.iter().enumerate().map(|(index, camera)| match camera.name {
        None => node_names.get(&index).copied().unwrap_or(&None),
        Some(_) => &camera.name,
    });
    Catalog {
        scenes: names("scene", document.scenes.iter().map(|it| &it.name)),
        default_scene: document.scene.unwrap_or_default().0,
        cameras: names("camera", cameras),
        lights: names("light", document.extensions.punctual.lights.iter().map(|it| &it.name)),
        variants: names("variant", document.extensions.variants.variants.iter().map(|it| &it.name)),
        materials: names("material", document.materials.iter().map(|it| &it.name)),
        extensions: document.extensions_used.iter().map(|name| readable(name)).collect(),
        credits: credits(document),
    }
}

pub fn name_of(kind: &str, index: usize, name: &Option<String>) -> String {
    name.as_deref().map_or_else(|| format!("{kind} {index}"), readable)
}

fn names<'a>(kind: &str, given: impl Iterator<Item = &'a Option<String>>) -> Vec<String> {
    given.enumerate().map(|(index, name)| name_of(kind, index, name)).collect()
}

/// The copyright, and the properties of every XMP packet without their prefixes.
fn credits(document: &Document) -> Vec<(String, String)> {
    let packets = document.extensions.metadata["packets"].as_array().into_iter().flatten().filter_map(Value::as_object);
    let properties = packets.flatten().filter(|(key, _)| !key.starts_with('@'));
    let properties = properties.map(|(key, value)| (key.rsplit(':').next().unwrap_or(key), value));
    let all = [("copyright", &document.asset["copyright"])].into_iter().chain(properties);
    all.map(|(key, value)| (readable(key), readable(&texts(value).join("; ")))).filter(|it| !it.1.is_empty()).collect()
}

/// JSON-LD wraps them in lists, sets and choices of language.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(members) => {
            let contents = members.iter().filter(|(key, _)| !matches!(key.as_str(), "@type" | "@language"));
            contents.flat_map(|(_, member)| texts(member)).collect()
        }
        other => vec![other.to_string()],
    }
}
