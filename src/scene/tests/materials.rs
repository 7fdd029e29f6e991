//! Maps are generated once, and only for materials in use.

use super::*;
use crate::asset::{ImageData, Map};

fn image_of(scene: &Scene, material: &str, map: Map) -> Arc<ImageData> {
    let material = scene.assets().materials.iter().find(|it| it.name == material).unwrap();
    material.maps[map as usize].as_ref().unwrap().image.clone()
}

#[test]
fn materials_share_the_normals_of_one_height_map_at_one_slope() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.png");
    image::GrayImage::from_fn(16, 16, |x, _| [x as u8 * 15].into()).save(&path).unwrap();
    let materials = [("a", 1.0, 1), ("b", 2.0, 2), ("shallow", 0.25, 1)];
    let listed = String::from_iter(materials.map(|(name, depth, repeat)| {
        format!("{name:?}: (repeat: {repeat}, height: (depth: {depth}, map: {path:?})),")
    }));
    let entities =
        String::from_iter(materials.map(|(name, ..)| format!("(shape: Disc(radius: 1), material: {name:?}),")));
    let scene = scene(&format!("materials: {{{listed}}}, entities: [{entities}]"));
    assert!(Arc::ptr_eq(&image_of(&scene, "a", Map::Normal), &image_of(&scene, "b", Map::Height)));
    for (name, depth, repeat) in materials {
        let slope = 16.0 * 15.0 / 255.0 * depth / repeat as f32;
        let red = image_of(&scene, name, Map::Normal).pixels.lend().rgba().unwrap()[4 * 8];
        assert!((f32::from(red) - (127.5 - 127.5 * slope / slope.hypot(1.0))).abs() <= 1.0, "{name}: {red}");
    }
}

#[test]
fn a_pattern_is_generated_when_its_material_is_first_used() {
    let mut scene = scene(
        r#"materials: {
            "used": (pattern: Bricks(resolution: 16)),
            "same": (pattern: Bricks(resolution: 16)),
            "spare": (pattern: Sand(resolution: 32)),
        },
        entities: [(children: [(shape: Disc(radius: 1), material: "used")])]"#,
    );
    assert_eq!(Vec::from_iter(scene.description.stock.materials.keys()), ["used"]);
    for name in ["same", "spare"] {
        scene.add_entity(&format!("(shape: Disc(radius: 1), material: {name:?})")).unwrap();
    }
    let [used, same, spare] = ["used", "same", "spare"].map(|name| image_of(&scene, name, Map::BaseColor));
    assert!(Arc::ptr_eq(&used, &same));
    assert_eq!([used.size.x, spare.size.x], [16, 32]);
}

#[test]
fn a_mistake_in_an_unused_material_is_still_reported() {
    for (fields, cause) in [(r#", map: "absent.png""#, "absent.png"), ("", "`height` needs")] {
        let message = refusal(&format!(r#"Scene(version: 1, materials: {{"a": (height: (depth: 1{fields}))}})"#));
        assert!(message.contains(cause), "{message}");
    }
}
