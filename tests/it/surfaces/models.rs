//! Imported models, which take these materials as shapes do.

use glam::{DVec2, DVec3, dvec2};
use image::{DynamicImage, ImageBuffer};
use serde_json::json;

use super::{TILE, is_well_inside, tile_uv, uv_chart, uvs_shown_by};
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

#[test]
fn a_height_image_may_have_any_size_depth_and_format() {
    const DEPTH: f64 = 0.3;
    let height = |uv: DVec2| 0.2 + 0.3 * uv.x + 0.4 * uv.y;
    let (folder, chart, lab) = (Folder::new(), uv_chart(), &mut Lab::new(Camera::new([0.6, 1.3, 1.5], DVec3::ZERO)));
    let deep = DynamicImage::ImageLuma16(ImageBuffer::from_fn(75, 41, |x, y| {
        [(65_535.0 * height((dvec2(x.into(), y.into()) + 0.5) / dvec2(75.0, 41.0))) as u16].into()
    }));
    for (name, image) in [("a.png", deep.clone()), ("a.jpg", deep.to_luma8().into()), ("a.tga", deep.to_rgb8().into())]
    {
        let path = folder.path(name);
        image.save(&path).unwrap();
        let material = format!("unlit: true, color_map: {chart}, repeat: 2, height: (depth: {DEPTH}, map: {path:?})");
        let image = lab.render(&mut scene_with(&material, TILE));
        uvs_shown_by(&image).assert_matches(Tolerance::absolute(0.006), |pixel| {
            let point = lab.camera.on_plane(pixel, DVec3::Y).filter(|&point| is_well_inside(tile_uv(point)))?;
            let ray = lab.camera.ray(pixel);
            let uv = tile_uv(point + (1.0 - height(tile_uv(point))) * DEPTH * ray / -ray.y);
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
    for scene in ["noise-materials", "glass"] {
        assert!(!keeps_its_own(scene), "{scene}");
    }
}
