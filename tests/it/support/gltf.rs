//! What only tests ask of a glTF file.

use ashlight::Scene;
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::reference::gltf::append;
use super::{Gltf, open_text};

impl Gltf {
    /// The square with its left half cut out by alpha.
    pub fn show_half_square(&mut self, node: Value) -> usize {
        let alpha = self.texture(2, json!({"magFilter": 9728}), |x, _| [255, 255, 255, 255 * x as u8]);
        let leaf = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": alpha}}});
        self.show_square(leaf, node)
    }

    /// A node with a white directional light.
    pub fn sun(&mut self, to_sun: DVec3, lux: f64) -> usize {
        let lights = &mut self.json["extensions"]["KHR_lights_punctual"]["lights"];
        let light = append(lights, json!({"type": "directional", "intensity": lux}));
        let rotation = DQuat::from_rotation_arc(DVec3::Z, to_sun.normalize());
        self.add("nodes", json!({"rotation": rotation, "extensions": {"KHR_lights_punctual": {"light": light}}}))
    }

    /// A clip that takes what `pointer` names from one value to another in 2 seconds.
    pub fn point<const N: usize>(&mut self, pointer: &str, values: [[f32; N]; 2]) -> usize {
        let clip = self.clip((0, ""), "LINEAR", &[0.0, 2.0], &values);
        self.json["animations"][clip]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        clip
    }

    /// With the plain settings.
    pub fn open(&self) -> Scene {
        open_text("test.gltf", &self.text())
    }

    /// For a scene file to name as a model.
    pub fn save(&self) -> NamedTempFile {
        let file = NamedTempFile::with_suffix(".gltf").unwrap();
        std::fs::write(&file, self.text()).unwrap();
        file
    }
}
