//! Materials and lights that change while a scene runs. Each is held to a scene that was written that way.

use ashlight::Scene;
use glam::DVec3;

use crate::process::Folder;
use crate::support::{Camera, Lab, SHADOW_TECHNIQUES, Tolerance, With, open_plain, scene};

const LIGHT: &str = "candela: 30, range: 9, shadows: true";

fn fields(material: &str, light: &str) -> String {
    format!(
        r#"materials: {{"my ball": ({material})}}, entities: [
            (shape: Plane(size: (8, 8))), (shape: Sphere(radius: 0.7), position: (0, 1, 0), material: "my ball"),
            (name: "key", position: (1, 3.5, 1), light: Point({light})),
        ]"#
    )
}

fn open(material: &str, light: &str) -> Scene {
    let mut scene = scene(&fields(material, light));
    scene.with("shadows.technique", "pcf").with("shadows.size", 256);
    scene
}

fn lab() -> Lab {
    Lab::new(Camera::new([0.0, 3.0, 4.0], DVec3::Y * 0.5)).in_full_detail()
}

/// The edit comes between two frames, so that all caches are full.
#[track_caller]
fn assert_becomes(lab: &mut Lab, scene: &mut Scene, edit: impl FnOnce(&mut Scene), twin: &mut Scene) {
    let before = lab.render(scene);
    edit(scene);
    let after = lab.render(scene);
    assert!(after.differences(&before, Tolerance::ALBEDO) > 30, "nothing changed");
    after.assert_same(&lab.render(twin), Tolerance::HALF_FLOAT);
}

#[test]
fn an_edited_material_looks_as_if_it_had_been_written_so() {
    let lab = &mut lab();
    for (both, parameter, value, written) in [
        ("", "base_color", "#ff8020", r##"color: "#ff8020""##),
        ("", "roughness", "0.2", "roughness: 0.2"),
        // These three move it to other passes.
        ("", "emissive", "0, 2, 0", "emissive: (0, 2, 0)"),
        ("color: (0.5, 0, 0),", "clearcoat", "1", "clearcoat: 1"),
        ("", "transmission", "0.8", "transmission: 0.8"),
        // Its shadow goes too.
        ("cutoff: 0.5,", "base_color", "1,1,1,0.2", "alpha: 0.2"),
    ] {
        println!("{parameter}");
        let edit = |scene: &mut Scene| scene.set_material("my ball", parameter, value).unwrap();
        assert_becomes(lab, &mut open(both, LIGHT), edit, &mut open(&format!("{both} {written}"), LIGHT));
    }
}

#[test]
fn an_edited_light_shines_as_if_it_had_been_written_so() {
    let lab = &mut lab();
    for (parameter, value, written) in [
        ("intensity", "12", "candela: 12, range: 9, shadows: true"),
        ("color", "(1, 0.5, 0)", "color: (1, 0.5, 0), candela: 30, range: 9, shadows: true"),
        ("shadows", "false", "candela: 30, range: 9"),
    ] {
        let edit = |scene: &mut Scene| scene.set_light("key", parameter, value).unwrap();
        assert_becomes(lab, &mut open("", LIGHT), edit, &mut open("", written));
    }
    for technique in SHADOW_TECHNIQUES {
        println!("{technique}");
        let [mut short, mut long] = ["candela: 30, range: 2.2, shadows: true", LIGHT].map(|light| open("", light));
        let edit = |scene: &mut Scene| scene.set_light("key", "range", "9").unwrap();
        assert_becomes(
            lab,
            short.with("shadows.technique", technique),
            edit,
            long.with("shadows.technique", technique),
        );
    }
}

#[test]
fn edits_outlast_a_seek_backwards_and_a_save() {
    let (lab, folder) = (&mut lab(), Folder::new());
    folder.write("a.ron", &format!("Scene(version: 1, {})", fields("alpha: 1", LIGHT)));
    let scene = &mut open_plain(&folder.path("a.ron"));
    lab.render_at(scene, 2.0);
    scene.set_material("my ball", "base_color", "1,0,0,0.5").unwrap();
    scene.set_material("my ball", "base_color", "0,1,0").unwrap();
    scene.set_light("key", "intensity", "5").unwrap();
    let twin = lab.render(&mut crate::support::scene(&fields("color: (0, 1, 0), alpha: 0.5", "candela: 5, range: 9")));
    lab.render(scene).assert_same(&twin, Tolerance::HALF_FLOAT);

    scene.save(&folder.path("b.ron")).unwrap();
    let scene = &mut open_plain(&folder.path("b.ron"));
    scene.set_light("key", "range", "9").unwrap();
    scene.save(&folder.path("c.ron")).unwrap();
    lab.render(&mut open_plain(&folder.path("c.ron"))).assert_same(&twin, Tolerance::HALF_FLOAT);
}

#[test]
fn a_wrong_edit_says_what_would_be_right() {
    let scene = &mut open("", LIGHT);
    for (error, words) in [
        (scene.set_material("ball", "roughness", "1"), "`my ball`"),
        (scene.set_material("my ball", "rougness", "1"), "`roughness`"),
        (scene.set_material("my ball", "roughness", "1.5"), "a number from 0 to 1"),
        (scene.set_material("my ball", "roughness", "NaN"), "a number from 0 to 1"),
        (scene.set_material("my ball", "metallic", "#ffffff"), "a number from 0 to 1"),
        (scene.set_material("my ball", "emissive", "1,1"), "R,G,B"),
        (scene.set_light("fill", "range", "1"), "`key`"),
        (scene.set_light("key", "range", "0"), "from 0.000001"),
        (scene.set_light("key", "shadows", "on"), "`true` or `false`"),
    ] {
        let error = error.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let folder = Folder::new();
    folder.write(
        "a.ron",
        &format!("Scene(version: 1,\nedits: [Light(\"kye\", \"range\", \"2\")], {})", fields("", LIGHT)),
    );
    folder.refuses("a.ron --headless", 1, &["a.ron: line 2", "`kye`", "`key`"]);
}
