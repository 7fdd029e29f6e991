//! Writes a running scene as a scene file: its own text, with only those values changed that have to be.

mod entities;
mod paths;
mod timeline;
mod values;

use std::fs;
use std::path::Path;

use glam::Vec3;

use super::Scene;
use super::description::Origin;
use super::file::{Edits, Node, Source, VERSION, is_ron};
use super::parts::{Address, Adjustment, Camera, Edit, facing};
use crate::asset::{Lens, find_named, text};
use crate::atomic;
use crate::error::{Error, Result};
use crate::settings::{Assignment, Exposure};
use paths::Destination;
use values::{Fields, degrees, extend_list, tuple};
pub use values::{angles, quoted, vector};

/// In degrees. Orbiting leaves less than this by rounding.
const LEAST_ROLL: f32 = 0.01;
const USUAL_ASPECT: f32 = 16.0 / 9.0;

impl Scene {
    /// Writes a `.ron` file that opens as the scene is now, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        atomic::write(path, &self.to_file(path)?)
    }

    /// Whether the file still holds the scene's text. `None` if it is not the scene's own file.
    pub(crate) fn is_unchanged_in(&self, path: &Path) -> Option<bool> {
        let Origin::Text { text: own, .. } = &self.description.origin else { return None };
        let is_own =
            path.canonicalize().ok()? == self.description.path.canonicalize().ok()? && self.files_read.contains(path);
        is_own.then(|| fs::read(path).is_ok_and(|bytes| text::decode(&bytes) == own.as_str()))
    }

    /// What `save` writes.
    pub(crate) fn to_file(&self, path: &Path) -> Result<Vec<u8>> {
        if !is_ron(path) {
            return Err(Error::usage(format!("`{}` has to end in .ron", path.display())));
        }
        let (description, destination) = (&self.description, Destination::of(path)?);
        let (text, subject) = match &description.origin {
            Origin::Text { text, subject } => (destination.adopt(text, &description.folder)?, subject.as_deref()),
            Origin::Model => {
                let far = Some(description.map_origin).filter(|origin| *origin != Vec3::ZERO);
                let position = far.map(|origin| format!(", position: {}", vector(-origin))).unwrap_or_default();
                let model = format!("model: File({}){position}", destination.way_to(&description.path)?);
                (scene_of(&model, &self.hints_for_model()), None)
            }
            Origin::Map { name } => {
                let name = name.as_deref().map(|name| format!(", name: {}", quoted(name))).unwrap_or_default();
                (scene_of(&format!("map: File(path: {}{name})", destination.way_to(&description.path)?), ""), None)
            }
            Origin::Archive => {
                return Err(Error::in_file(&description.path, "a packed scene cannot be saved; open its scene file"));
            }
            Origin::Memory => return Err(Error::usage("a scene file cannot hold meshes or textures from memory")),
        };
        let (root, mut edits) = (Node::parse(&text), Edits::default());
        let mut fields = Fields::from_iter(self.time_to_save().map(|time| ("time", time.to_string())));
        fields.extend((!is_current(&root)).then(|| ("version", VERSION.to_string())));
        fields.extend(self.save_settings(&root, &destination, &mut edits)?);
        fields.extend(self.save_view(&root, &mut edits));
        fields.extend(subject.map(|subject| destination.way_to(subject)).transpose()?.map(|way| ("stand_in", way)));
        fields.extend(self.save_entities(&root, &destination, &mut edits)?);
        let has_other_edits =
            !self.work.edits.is_empty() || (root.field("edits").is_some() && !self.work.removed_lights.is_empty());
        fields.extend(has_other_edits.then(|| ("edits", self.edits_to_save())));
        let effects = self.added_effects.iter().map(|(path, _)| destination.way_to(path));
        fields.extend(extend_list(&root, "effects", &effects.collect::<Result<Vec<_>>>()?, &mut edits));
        self.save_timeline(&root, &mut edits);
        edits.set(&root, fields);
        let saved = edits.apply(&text);
        // Such as a number beyond what a scene file may hold.
        Source::new(path, &saved).parse().map_err(|error| Error::failure(format!("not saved: {error}")))?;
        let original = self.is_unchanged_in(&description.path).and_then(|_| fs::read(&description.path).ok());
        Ok(text::encode_like(&saved, &original.unwrap_or_default()))
    }

    /// Comments on what a user is likely to add next.
    fn hints_for_model(&self) -> String {
        let (own, _) = camera_fields(self.unturned_camera(USUAL_ASPECT));
        let camera = tuple(own.iter().map(|(key, value)| format!("{key}: {value}")));
        let material = quoted(&self.assets().materials[0].name);
        let placing = format!(
            "    // To place the camera yourself, put this in the place of \"file.camera\":\n    // camera: {camera},\n"
        );
        let overlay = format!("overlays: [(on: [{material}], set: {{\"roughness\": 0.3}}, surface: [\"own.glsl\"])]");
        let placing = if self.implied_camera().is_some() && !self.has_chosen_camera() { &placing } else { "" };
        format!("{placing}    // To change its materials and keep their textures, give the model:\n    // {overlay}\n")
    }

    fn edits_to_save(&self) -> String {
        let spelt = |Edit { kind, name, parameter, value }: &Edit| {
            format!("{kind:?}{}", tuple([name, parameter, value].map(|text| quoted(text))))
        };
        let applies = |edit: &&Edit| self.description.check_name(edit.kind, &edit.name).is_ok();
        format!("[{}]", Vec::from_iter(self.description.edits.all.iter().filter(applies).map(spelt)).join(", "))
    }

    /// Like the other steps, it returns the top-level fields that are to be set.
    fn save_settings(&self, root: &Node, destination: &Destination, edits: &mut Edits) -> Result<Fields> {
        let (description, mut changed) = (&self.description, Vec::<(&str, String)>::new());
        let of_scene = if self.holds_its_settings() { &self.director.assignments } else { &description.settings };
        let is_text = matches!(description.origin, Origin::Text { .. });
        // What an old version implies has to be spelt out in the new one.
        let implies_quality = !is_current(root) && root.field("settings").and_then(|it| it.field("quality")).is_none();
        let is_written = |assignment: &Assignment| {
            let last = description.settings.iter().rfind(|it| it.key() == assignment.key());
            is_text && last == Some(assignment) && !(implies_quality && assignment.key() == "quality")
        };
        let is_last =
            |assignment: &Assignment| of_scene.iter().rfind(|it| it.key() == assignment.key()) == Some(assignment);
        let own = of_scene.iter().filter(|it| is_last(it) && !is_written(it)).map(|it| (it, &*description.folder));
        for (assignment, folder) in own.chain(self.overrides.iter().map(|it| (it, Path::new("")))) {
            let (key, value) = (assignment.key(), assignment.value());
            let is_number = value.parse::<f64>().is_ok_and(|it| it.abs() < 1e15 && it.to_string() == value);
            changed.retain(|(earlier, _)| *earlier != key);
            changed.push(match value {
                _ if assignment.is_path() => (key, destination.way_to(&folder.join(value))?),
                _ if is_number || ["true", "false"].contains(&value) => (key, value.into()),
                _ => (key, quoted(value)),
            });
        }
        // What a bare model does by itself, a scene file has to ask for.
        let is_bare = matches!(description.origin, Origin::Model);
        let camera = match self.has_chosen_camera() {
            true => (self.settings.file_camera != "auto").then(|| "auto".into()),
            false => self.implied_camera(),
        };
        let sun = (is_bare && !self.settings.sun).then(|| ("sun", "false".into()));
        for (key, value) in camera.map(|it| ("file.camera", quoted(&it))).into_iter().chain(sun) {
            changed.retain(|(earlier, _)| *earlier != key);
            changed.push((key, value));
        }
        if let Some(settings) = root.field("settings") {
            edits.set(settings, changed.drain(..));
        }
        let lines: String = changed.iter().map(|(key, value)| format!("        \"{key}\": {value},\n")).collect();
        Ok(Fields::from_iter((!lines.is_empty()).then(|| ("settings", format!("{{\n{lines}    }}")))))
    }

    /// The user's, or a fitted one that a scene file could not find again, since the model has been moved.
    fn has_chosen_camera(&self) -> bool {
        let is_moved =
            self.world.objects.adjustments.get(&Address::default()).is_some_and(|it| *it != Adjustment::default());
        let is_fitted = self.settings.file_camera == "fitted" || self.implied_camera().is_some_and(|it| it == "fitted");
        self.camera.is_some() || (is_moved && is_fitted)
    }

    /// The `file.camera` that shows what a bare model shows by itself. A room's has no name.
    fn implied_camera(&self) -> Option<String> {
        let is_implied = matches!(self.description.origin, Origin::Model) && self.settings.file_camera == "auto";
        let body = self.description.prefabs.first()?.body.as_ref().filter(|_| is_implied)?;
        let Some(index) = body.camera_node.map(|node| body.model.nodes[node].camera) else {
            return self.description.room_camera.is_none().then(|| "fitted".into());
        };
        let names = &body.model.catalog.cameras;
        let is_plain =
            |name: &&String| find_named(names, name) == Some(index) && !["auto", "fitted"].contains(&name.as_str());
        names.get(index).map(|name| Some(name).filter(is_plain).cloned().unwrap_or_else(|| index.to_string()))
    }

    fn save_view(&self, root: &Node, edits: &mut Edits) -> Fields {
        let mut fields = Fields::new();
        let written = root.field("camera").filter(|camera| camera.source() != "None").map(Node::content);
        // A fitted camera is left out, so that it goes on fitting any window.
        let chosen = self.has_chosen_camera().then(|| self.unturned_camera(USUAL_ASPECT));
        let is_unnamed = written.is_none() && self.implied_camera().is_none();
        if let Some(camera) = chosen.or_else(|| self.world.own_camera(USUAL_ASPECT).filter(|_| is_unnamed)) {
            let (own, defaults) = camera_fields(camera);
            match written {
                Some(node) => edits.set(node, own.into_iter().chain(those_in(node, defaults))),
                None => fields.push(("camera", tuple(own.iter().map(|(key, value)| format!("{key}: {value}"))))),
            }
            if let Some(walk) = root.field("walk").map(Node::content) {
                edits.set(walk, those_in(walk, vec![("follows_path", "false".into())]));
            }
        }
        let has_changed = !matches!(self.description.origin, Origin::Text { .. })
            || !self.world.objects.adjustments.is_empty()
            || !self.work.added.is_empty();
        let is_fitted = written.is_none() && chosen.is_none();
        let matters = is_fitted || self.settings.ground || self.settings.exposure == Exposure::Auto;
        if has_changed && (matters || !self.world.has_started()) {
            let bounds = self.world.frame_of_interest;
            fields.push(("extent", tuple([bounds.min, bounds.max].map(vector))));
        }
        fields
    }
}

/// The fields that describe it, and the defaults of the others.
fn camera_fields(camera: Camera) -> (Fields, Fields) {
    let target = camera.eye + camera.forward() * camera.distance;
    let right = facing(target - camera.eye).inverse() * camera.rotation * Vec3::X;
    let roll = right.y.atan2(right.x).to_degrees().clamp(-180.0, 180.0);
    let mut own = vec![("eye", vector(camera.eye)), ("target", vector(target))];
    own.push(match camera.lens {
        Lens::Perspective { fov, .. } => ("fov", degrees(fov.to_degrees().clamp(1.0, 179.0))),
        Lens::Orthographic { half_height, near, far } => {
            ("orthographic", format!("(height: {}, near: {near}, depth: {})", 2.0 * half_height, far - near))
        }
    });
    own.extend((roll.abs() > LEAST_ROLL).then(|| ("roll", degrees(roll))));
    let defaults = [("roll", "0"), ("orthographic", "None"), ("path", "[]")].map(|(key, value)| (key, value.into()));
    let defaults = defaults.into_iter().filter(|(key, _)| own.iter().all(|(given, _)| given != key)).collect();
    (own, defaults)
}

fn is_current(root: &Node) -> bool {
    root.field("version").is_some_and(|version| version.source() == VERSION.to_string())
}

fn those_in(node: &Node, fields: Fields) -> impl Iterator<Item = (&'static str, String)> {
    fields.into_iter().filter(|(key, _)| node.field(key).is_some())
}

fn scene_of(entity: &str, comments: &str) -> String {
    format!("Scene(\n    version: {VERSION},\n{comments}    entities: [\n        ({entity}),\n    ],\n)\n")
}
