//! Work that outlasts a reload.

use std::fs;

use glam::Vec3;

use crate::scene::{Entity, Light, Scene, Transform};

fn position(scene: &mut Scene, name: &str) -> Vec3 {
    scene.seek(0.0).unwrap();
    scene.transform(scene.find(name).unwrap()).unwrap().position.into()
}

#[test]
fn what_is_done_after_a_save_over_the_file_is_added_to_it_once() {
    let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
    fs::write(&file, r#"Scene(version: 2, entities: [(name: "a")], actions: [(on: [Click], do: Spawn(()))])"#).unwrap();
    let mut scene = Scene::open(&file).unwrap();
    let lamp = |name| Entity::new(name).light(Light::point(1.0));
    let (own, kept, gone) =
        (scene.find("a").unwrap(), scene.add(lamp("kept")).unwrap(), scene.add(lamp("gone")).unwrap());
    scene.set_transform(own, Transform::at([1.0, 0.0, 0.0])).unwrap();
    scene.set_transform(kept, Transform::at([0.0, 1.0, 0.0])).unwrap();
    scene.save(file.path()).unwrap();
    scene.note_saved_over_own_file();

    let late = scene.add(lamp("late")).unwrap();
    scene.set_transform(late, Transform::at([0.0, 0.0, 5.0])).unwrap();
    scene.set_transform(kept, Transform::at([0.0, 3.0, 0.0])).unwrap();
    scene.remove(gone).unwrap();
    let mut reloaded = Scene::open(&file).unwrap();
    assert!(!reloaded.take_over_from(&scene, 1.0));
    assert_eq!(["a", "kept", "late"].map(|it| position(&mut reloaded, it)), [Vec3::X, 3.0 * Vec3::Y, 5.0 * Vec3::Z]);
    assert_eq!(reloaded.map_lamps(|_, _, transform| transform.0.translation.length()).iter().sum::<f32>(), 8.0);
    assert_eq!(reloaded.map_lamps(|_, _, _| ()).len(), 2);
}

#[test]
fn a_nodes_move_follows_its_name_when_the_model_is_exported_again() {
    let file = tempfile::NamedTempFile::with_suffix(".gltf").unwrap();
    let open = |names: &[&str]| {
        let nodes = Vec::from_iter(names.iter().map(|name| serde_json::json!({"name": name})));
        fs::write(&file, serde_json::json!({"asset": {"version": "2.0"}, "nodes": nodes}).to_string()).unwrap();
        Scene::open(&file).unwrap()
    };
    let mut scene = open(&["a", "b", "c"]);
    for name in ["a", "c"] {
        scene.set_transform(scene.find(name).unwrap(), Transform::at([2.0, 0.0, 0.0])).unwrap();
    }
    let mut reloaded = open(&["b", "a"]);
    reloaded.take_over_from(&scene, 1.0);
    assert_eq!(["a", "b"].map(|it| position(&mut reloaded, it).x), [2.0, 0.0]);
}
