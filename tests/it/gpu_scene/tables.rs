//! What is uploaded, and how many draws it takes.

use ashlight::Scene;
use glam::{DVec3, Vec4, dvec3};
use serde_json::json;

use crate::support::{Camera, Gltf, Lab, Tolerance, With, has_descriptor_indexing, scene};

const SIDE: usize = 8;

/// Squares that share a mesh, with so many materials and perhaps textures, under a sun that casts.
fn tiles(count: usize, is_textured: bool) -> Scene {
    let mut gltf = Gltf::default();
    let mut square = gltf.square();
    for index in 0..count {
        let mut finish = json!({"baseColorFactor": [index as f64 / 64.0, 0.5, 0.5, 1], "metallicFactor": 0});
        if is_textured {
            finish["baseColorTexture"] =
                json!({"index": gltf.texture(1, json!({}), |_, _| [255, index as u8, 99, 255])});
        }
        square["material"] =
            gltf.add("materials", json!({"name": index.to_string(), "pbrMetallicRoughness": finish})).into();
        gltf.add("meshes", json!({"primitives": [square]}));
    }
    for index in 0..SIDE * SIDE {
        let place = [index % SIDE, index / SIDE, 0].map(|it| it as f64 * 0.25 - 0.875);
        gltf.add("nodes", json!({"mesh": index % count, "translation": place, "scale": [0.1, 0.1, 0.1]}));
    }
    gltf.sun(dvec3(0.2, 0.3, 1.0), 2.0);
    let mut scene = gltf.open();
    scene.with("shadows.technique", "pcf").with("shadows.size", 256);
    scene
}

#[test]
fn draws_merge_across_materials_in_shadow_passes_too() {
    let lab = &mut Lab::new(Camera::front(3.0));
    // A first frame also fills the tables that lighting looks up.
    lab.render(&mut tiles(1, false));
    for is_textured in [false, true] {
        let [few, many] = [32, 64].map(|count| {
            lab.render(&mut tiles(count, is_textured));
            assert!(lab.has_run("shadow.0"));
            lab.stats().draw_calls
        });
        println!("{few} and {many} draws");
        if is_textured && !has_descriptor_indexing() {
            assert!(many >= few + 32);
        } else {
            assert_eq!(many, few);
        }
    }
}

#[test]
fn a_table_receives_only_what_has_changed() {
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0)), &mut tiles(64, false));
    let mut uploaded = |scene: &mut Scene| {
        lab.render(scene);
        (lab.stats().upload_bytes, lab.buffer::<u8>("materials"))
    };
    let [(loading, _), _, (steady, before)] = [(); 3].map(|()| uploaded(scene));
    let row = before.len() / 64;
    assert!(loading > steady + 64 * row as u64);

    scene.set_material("17", "roughness", "0.3").unwrap();
    let (editing, after) = uploaded(scene);
    assert!(editing > steady && editing < steady + 4 * row as u64, "{editing} against {steady}, with rows of {row}");
    let changed = Vec::from_iter((0..before.len()).filter(|&byte| before[byte] != after[byte]));
    assert!(!changed.is_empty() && changed.len() <= size_of::<f32>());
    assert_eq!(uploaded(scene).0, steady);
}

#[test]
fn lights_keep_their_numbers_wherever_the_camera_looks() {
    let row =
        "(position: (0, 0.5, 0), copies: Grid(count: (9, 1, 1), step: (4, 0, 0)), light: Point(candela: 1, range: 1))";
    let scene = &mut scene(&format!("entities: [(shape: Plane(size: (40, 4))), {row}]"));
    let lab = &mut Lab::new(Camera::front(1.0));
    for x in [-16.0, 0.0, 16.0] {
        lab.camera = Camera::new([x, 2.0, 2.0], [x, 0.0, 0.0]);
        assert!(lab.render(scene).middle().x > 0.1);
        let places = Vec::from_iter(lab.buffer::<[Vec4; 5]>("lights")[..9].iter().map(|light| light[0].x));
        assert_eq!(places, [-16.0, -12.0, -8.0, -4.0, 0.0, 4.0, 8.0, 12.0, 16.0]);
    }
}

#[test]
fn a_material_looks_the_same_alone_and_merged_with_others() {
    let lab = &mut Lab::new(Camera::front(3.0));
    let finishes = [
        "pattern: Bricks(), height: (depth: 0.05, mode: Relief)",
        "pattern: Bricks(), triplanar: true, clearcoat: 1, sheen: (0.2, 0.1, 0)",
        "solid: (kind: Marble, bump: 0.02)",
        "color: (0.9, 0.2, 0.1), alpha: 0.5",
    ];
    for finish in finishes {
        let [alone, merged] = [0, 40].map(|others| {
            let material = |index| format!(r#""{index}": ({finish}, roughness: {})"#, 0.3 + 0.01 * f64::from(index));
            let ball =
                |index| format!(r#"(shape: Sphere(radius: 1), material: "{index}", position: ({}, 0, 0))"#, 9 * index);
            let [materials, balls] = [&material as &dyn Fn(u32) -> String, &ball]
                .map(|text| Vec::from_iter((0..=others).rev().map(text)).join(", "));
            let sun = crate::support::sun(DVec3::ONE, 3.0);
            let mut scene = scene(&format!("materials: {{{materials}}}, entities: [{balls}, {sun}]"));
            lab.render(scene.with("lod.error", 0).with("aa.specular", true))
        });
        merged.assert_same(&alone, Tolerance::HALF_FLOAT);
    }
}
