//! Imported models, which take these materials as shapes do.

use glam::{DVec3, dvec2};
use serde_json::json;

use super::{is_well_inside, uv_chart, uvs_shown_by};
use crate::process::{ASHLIGHT, Folder};
use crate::support::{Camera, Gltf, Lab, Map, Tolerance, scene_with};

const TRIANGLE_WITHOUT_UVS: &str = "v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";

#[test]
fn an_imported_model_without_tangents_takes_a_height_map() {
    const DEPTH: f64 = 0.3;
    let mut gltf = Gltf::default();
    gltf.show_square(Gltf::unlit([0.0, 0.0, 1.0, 1.0]), json!({}));
    let (file, chart, heights) = (gltf.save(), uv_chart(), Map::red(4, |_| 0.2));
    let lab = &mut Lab::new(Camera::new([1.5, 1.0, 2.0], DVec3::ZERO));
    // Over a level bottom, both find the same place.
    for mode in ["Parallax", "Relief"] {
        let image = lab.render(&mut scene_with(
            &format!("unlit: true, color_map: {chart}, height: (depth: {DEPTH}, mode: {mode}, map: {heights})"),
            &format!(r#"(model: File({:?}), material: "it")"#, file.path()),
        ));
        uvs_shown_by(&image).assert_matches(Tolerance::absolute(0.005), |pixel| {
            let ray = lab.camera.ray(pixel);
            let uv = Gltf::square_uv_at(&lab.camera, pixel)? + 0.8 * DEPTH * dvec2(ray.x, -ray.y) / -ray.z / 2.0;
            is_well_inside(uv).then(|| uv.extend(0.0))
        });
    }
}

/// Over three frames.
fn warnings(folder: &Folder, args: &str) -> Vec<String> {
    let args = format!("{args} --headless --size 32x18 --frames 3 --validate");
    let output = folder.command(ASHLIGHT, &args).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    stderr.lines().filter(|line| line.contains("WARN")).map(String::from).collect()
}

#[test]
fn a_model_without_uvs_gives_one_warning_and_only_if_its_material_needs_them() {
    let folder = Folder::new();
    folder.write("bare.obj", TRIANGLE_WITHOUT_UVS);
    let warnings = |material: &str| {
        let model = r#"(model: File("bare.obj"), material: "it", copies: Ring(count: 3, radius: 2))"#;
        let fields = format!(r#"settings: {{"environment": "none"}}, materials: {{"it": ({material})}}"#);
        folder.write("it.ron", &format!("Scene(version: 1, {fields}, entities: [{model}, {model}])"));
        warnings(&folder, "it.ron")
    };
    let found = warnings("pattern: Cobbles(resolution: 16), height: (depth: 0.05, mode: Relief, shadows: true)");
    assert!(matches!(&found[..], [line] if line.contains("UV") && line.contains("`height`")), "{found:?}");
    assert_eq!(warnings("pattern: Cobbles(resolution: 16), triplanar: true, solid: ()"), [""; 0]);
}

#[test]
fn a_stand_in_takes_the_material_that_is_the_scenes_technique() {
    let folder = Folder::new();
    let albedo = |scene: &str, color: [f64; 4]| {
        let mut gltf = Gltf::default();
        gltf.show_square(json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "doubleSided": true}), json!({}));
        std::fs::copy(gltf.save(), folder.path("model.gltf")).unwrap();
        folder.render(&format!("--scene {scene} model.gltf --size 96x54 --plain --set view=albedo"))
    };
    let keeps_its_own = |scene| albedo(scene, [1.0, 0.0, 1.0, 1.0]) != albedo(scene, [0.0, 1.0, 0.0, 1.0]);
    assert!(keeps_its_own("deferred"));
    for scene in ["phong", "parallax", "relief", "bump-shadows", "noise-materials", "dither", "glass", "soap-bubbles"] {
        assert!(!keeps_its_own(scene), "{scene}");
    }
}
