//! The archive format. Besides these tests, every model that the importers' tests load is packed and compared.

mod damage;
mod levels;
mod parts;

use serde_json::{Value, json};

use super::builder::{Gltf, SQUARE, SQUARE_INDICES};
use super::*;
use crate::asset::archive::Archive;
use crate::asset::{Map, Texture};
use parts::Parts;

const FIXTURE: &[u8] = include_bytes!("../../../../../tests/fixtures/archive-v1.ashpack");

fn packed(model: &Model) -> Vec<u8> {
    Archive::of_model("it", model.clone()).to_bytes().unwrap()
}

pub fn repacked(model: &Model) -> Model {
    load_model(&Folder::new().write("model.ashpack", packed(model))).unwrap()
}

impl Folder {
    /// Checks any archive that opens against the contract.
    fn open(&self, bytes: &[u8]) -> Result<Archive, String> {
        let archive = Archive::open(&self.write("it.ashpack", bytes), &FilesRead::default())
            .map_err(|error| error.to_string())?;
        archive.files.models.values().for_each(|model| contract::check(model));
        archive.files.images.values().for_each(|image| contract::check_image(image));
        archive.files.environments.values().for_each(|environment| contract::check_environment(environment));
        Ok(archive)
    }
}

/// The model "it": a square, with nothing that can be left out.
fn least() -> Parts {
    let model = json!({"nodes": [{"primitives": [{"mesh": 0, "material": 0}]}], "meshes": [{}], "materials": [{}]});
    Parts { table: json!({"main": {"model": "it"}, "models": {"it": model}}), data: Vec::new() }
        .with_array("/models/it/meshes/0/positions", &SQUARE)
        .with_array("/models/it/meshes/0/indices", &SQUARE_INDICES)
}

fn model_of(parts: Parts) -> Model {
    Folder::new().open(&parts.sealed()).unwrap().into_model().unwrap()
}

#[test]
fn what_is_left_out_has_gltfs_default_and_what_is_unknown_is_ignored() {
    let plain =
        least().with("/models/it/materials/0/name", "default".into()).with("/models/it/nodes/0/name", "node 0".into());
    assert_same(&model_of(plain.with("/models/it/nodes/0/later", json!([1, {}]))), &Gltf::square().load());

    let textured = least()
        .with("/models/it/materials/0/textures", json!([{"map": "emissive", "picture": 0}]))
        .with("/models/it/pictures", json!([{"size": [1, 1]}]))
        .with_array("/models/it/pictures/0/texels/rgba8", &[1u8, 2, 3, 4]);
    let model = model_of(textured);
    let texture = first_material(&model).maps[Map::Emissive as usize].as_ref().unwrap();
    assert_eq!(texels(&texture.image), [[1, 2, 3, 4]]);
    assert_eq!(format!("{texture:?}"), format!("{:?}", Texture::new(texture.image.clone())));
}

#[test]
fn arrays_lie_raw_and_aligned_with_the_documented_checksums() {
    let bytes = packed(&Gltf::square().load());
    let mut parts = Parts::of(&bytes);
    let start = bytes.len() - parts.data.len();
    let offset = |entry: &Value| start + entry["offset"].as_u64().unwrap() as usize;
    assert!(parts::arrays(&mut parts.table).iter().all(|entry| offset(entry).is_multiple_of(64)));
    let positions = offset(&parts.table["models"]["it"]["meshes"][0]["positions"]);
    assert_eq!(bytes[positions..][..48], *bytemuck::bytes_of(&SQUARE));
    assert_eq!(Parts::of(&parts.clone().sealed()).table, parts.table);
    assert_eq!(parts::seal(bytes[32..start].to_vec(), &parts.data), bytes);
}

#[test]
fn what_is_shared_is_stored_once_and_shared_again() {
    let mut file = Gltf::square();
    let texture = json!({"index": file.texture(&solid_png([9; 4]))});
    file.material(json!({"emissiveTexture": texture, "occlusionTexture": texture}));
    file.push("nodes", json!({"mesh": 0}));
    let model = repacked(&file.load());
    let [first, second] = primitives(&model)[..] else { panic!("{model:?}") };
    assert!(Arc::ptr_eq(&first.mesh, &second.mesh) && Arc::ptr_eq(&first.material, &second.material));
    let [a, b] = [Map::Emissive, Map::Occlusion].map(|map| &first.material.maps[map as usize].as_ref().unwrap().image);
    assert!(Arc::ptr_eq(a, b));
}

/// A field that was renamed would be ignored in old archives, without a word.
#[test]
fn every_field_of_version_1_is_still_read() {
    fn assert_kept(old: &Value, new: &Value, place: String) {
        match old {
            Value::Object(fields) => (fields.iter().filter(|(name, _)| *name != "offset"))
                .for_each(|(name, old)| assert_kept(old, &new[name], format!("{place}/{name}"))),
            Value::Array(items) => {
                (0..items.len()).for_each(|index| assert_kept(&old[index], &new[index], format!("{place}/{index}")));
            }
            _ => assert_eq!(old, new, "{place}"),
        }
    }
    let rewritten = Folder::new().open(FIXTURE).unwrap().to_bytes().unwrap();
    assert_kept(&Parts::of(FIXTURE).table, &Parts::of(&rewritten).table, String::new());
}
