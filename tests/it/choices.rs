//! `file.scene`, `file.variant` and `file.camera`, and the camera that is fitted to a bare model.

use ashlight::Scene;
use glam::{DVec3, UVec2};
use serde_json::json;

use crate::process::Folder;
use crate::support::{Camera, Gltf, Image, Lab, With, assert_near, open_plain};

/// A red square that is green in one variant, and in another scene a blue one. The second camera looks away.
pub fn configurable() -> Gltf {
    let mut gltf = Gltf::default();
    let red = gltf.show_square(Gltf::unlit([1.0, 0.0, 0.0, 1.0]), json!({"name": "Red"}));
    let blue = gltf.show_square(Gltf::unlit([0.0, 0.0, 1.0, 1.0]), json!({"name": "Blue"}));
    let green = gltf.add("materials", Gltf::unlit([0.0, 1.0, 0.0, 1.0]));
    gltf.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": green, "variants": [1]}]}});
    gltf.json["extensions"] = json!({"KHR_materials_variants": {"variants": [{"name": "Plain"}, {"name": "Lime"}]}});
    let [front, away] = [("Front", 1), ("Away", -1)].map(|(name, z)| {
        let camera = gltf.add("cameras", json!({"name": name, "perspective": {"yfov": 0.8, "znear": 0.1}}));
        gltf.add("nodes", json!({"name": format!("Tripod {camera}"), "translation": [0, 0, z], "camera": camera}))
    });
    gltf.json["scenes"] =
        json!([{"name": "Day", "nodes": [red, front, away]}, {"name": "Night", "nodes": [blue, front]}]);
    gltf
}

#[test]
fn scenes_variants_and_cameras_go_by_name_or_index_in_a_model_and_in_its_archive() {
    let (folder, lab) = (Folder::new(), &mut Lab::new(Camera::front(1.0).sized(8, 8)));
    folder.write("it.gltf", &configurable().text());
    folder.run("pack it.gltf --output it.ashpack");
    for name in ["it.gltf", "it.ashpack"] {
        let scene = &mut open_plain(&folder.path(name));
        let steps = [
            ("file.variant", "lime", DVec3::Y),
            ("file.variant", "0", DVec3::X),
            ("file.camera", "Away", DVec3::ZERO),
            ("file.camera", "0", DVec3::X),
            ("file.camera", "Tripod 1", DVec3::ZERO),
            ("file.camera", "auto", DVec3::X),
            ("file.scene", "Night", DVec3::Z),
            ("file.scene", "auto", DVec3::X),
        ];
        for (key, value, color) in steps {
            assert_eq!(lab.render_own_view(scene.with(key, value), 0.0).mean(), color, "{name}: {key}={value}");
        }
    }
    folder.refuses("it.gltf --headless --set file.variant=Lemon", 2, &["file.variant", "`Plain`, `Lime`"]);
    folder.refuses("it.ashpack --headless --set file.scene=2", 2, &["file.scene", "`Day`, `Night`"]);
    folder.refuses("it.gltf --headless --set file.camera=Top", 2, &["file.camera", "`Front`, `Away`"]);
}

#[test]
fn a_scene_file_and_its_timeline_choose_for_the_models_in_it() {
    let (folder, lab) = (Folder::new(), &mut Lab::new(Camera::front(1.0).sized(8, 8)));
    folder.write("it.gltf", &configurable().text());
    folder.write(
        "it.ron",
        r#"Scene(version: 2, settings: {"file.variant": "Lime"}, entities: [(model: File("it.gltf"))],
            actions: [(on: [Time(at: 1)], do: Set({"file.scene": "Night"}))])"#,
    );
    let scene = &mut open_plain(&folder.path("it.ron"));
    for (time, color) in [(0.5, DVec3::Y), (1.5, DVec3::Z), (0.0, DVec3::Y)] {
        assert_eq!(lab.render_at(scene, time).mean(), color);
    }
}

/// How far what is lit stays from the left, top, right and bottom, as shares of the picture.
fn margins(images: &[Image]) -> [f64; 4] {
    let lit = || images.iter().flat_map(|image| image.lit().map(|(pixel, _)| pixel));
    let (low, high) = (lit().fold(UVec2::MAX, UVec2::min), lit().fold(UVec2::ZERO, UVec2::max) + 1);
    let size = images[0].size.as_dvec2();
    let [low, high] = [low.as_dvec2() / size, 1.0 - high.as_dvec2() / size];
    [low.x, low.y, high.x, high.y]
}

#[test]
fn the_fitted_camera_fills_any_picture_with_all_of_a_clip_or_a_turn() {
    let mut gltf = Gltf::default();
    let mut material = Gltf::unlit([1.0; 4]);
    material["doubleSided"] = true.into();
    // Far from the corners of its box, as most models are.
    let node = gltf.show_square(material, json!({"rotation": [0.3, 0.1, 0.38, 0.87]}));
    gltf.clip((node, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3]; 2]);
    gltf.clip((node, "translation"), "LINEAR", &[0.0, 0.5, 1.0], &[[0.0; 3], [3.0, 1.0, 0.0], [0.0; 3]]);
    for (size, key, value) in [
        ([160, 60], "animation", 0),
        ([60, 160], "animation", 0),
        ([160, 90], "animation", 1),
        ([90, 90], "turntable", 1),
    ] {
        let (lab, scene): (_, &mut Scene) =
            (&mut Lab::new(Camera::front(1.0).sized(size[0], size[1])), &mut gltf.open());
        let frames =
            Vec::from_iter((0..12).map(|step| lab.render_own_view(scene.with(key, value), f64::from(step) / 12.0)));
        let [left, top, right, bottom] = margins(&frames);
        assert_near(left.min(top).min(right).min(bottom), 0.035, 0.025);
        assert_near(left, right, 0.03);
        assert_near(top, bottom, 0.03);
    }
}
