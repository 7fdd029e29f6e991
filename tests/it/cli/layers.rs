//! `--layers`, against a pinhole camera on the CPU.

use exr::prelude::{AnyChannels, AttributeValue, FlatSamples, Layer, Text, read_first_flat_layer_from_file};
use glam::{DMat4, DVec2, DVec3, UVec2, dvec3};
use serde_json::{Value, json};

use crate::process::Folder;
use crate::support::{Camera, Gltf, assert_near, pixels};

/// The card slides along X at 2 m/s, and is in the middle after half a second.
const SCENE: &str = r#"Scene(
    version: 2, settings: {"quality": "fast", "supersample": 2, "shadows.size": 128},
    camera: (eye: (1, 2, 6), target: (0, 0, 0), fov: 45),
    materials: {"grey": (color: (0.25, 0.5, 0.75)), "tint": (color: (1, 0, 0), alpha: 0.8)},
    entities: [
        (name: "floor \"1\"", shape: Plane(size: (400, 400)), material: "grey"),
        (name: "card", model: File("card.gltf"), material: "tint", position: (0, 1, 0)),
    ],
    actions: [(on: [Time(at: 0.6)], do: Spawn((name: "late", shape: Sphere(radius: 0.5), position: (-2, 1, 0))))],
)"#;

struct Exr(Layer<AnyChannels<FlatSamples>>);

impl Exr {
    fn at<const N: usize>(&self, names: [&str; N], pixel: UVec2) -> [f64; N] {
        names.map(|name| {
            let channel = self.0.channel_data.list.iter().find(|it| it.name == *name).expect(name);
            channel.sample_data.value_by_flat_index(pixel.y as usize * self.0.size.0 + pixel.x as usize).to_f32().into()
        })
    }
}

#[test]
fn layers_hold_depth_normals_albedo_motion_and_numbers_with_the_camera_that_undoes_them() {
    let (folder, mut card) = (Folder::new(), Gltf::default());
    let node = card.show_square(json!({}), json!({"name": "face"}));
    card.clip((node, "translation"), "LINEAR", &[0.0, 2.0], &[[-1.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    folder.write("card.gltf", &card.text());
    folder.write("it.ron", SCENE);
    let run = |more: &str| folder.run(&format!("it.ron --size 160x90 --fps 4 --validate {more}"));
    run("--layers depth,normal,albedo,motion,object,material --time 0.5 --frames 2 --output whole/##.exr");
    run("--layers all --time 0.75 --frames 1 --output split/##.exr");
    run("--time 0.5 --output plain.exr");
    let bytes = |name: &str| std::fs::read(folder.path(name)).unwrap();
    assert!(bytes("whole/03.exr") == bytes("split/03.exr"));
    let read = |name: &str| Exr(read_first_flat_layer_from_file(folder.path(name)).unwrap().layer_data);
    let (exr, later, plain) = (read("whole/02.exr"), read("whole/03.exr"), read("plain.exr"));

    let header = |exr: &Exr| match &exr.0.attributes.other[&Text::from("ashlight")] {
        AttributeValue::Text(text) => serde_json::from_slice::<Value>(text.as_slice()).unwrap(),
        other => panic!("{other:?}"),
    };
    let (header, later_header) = (header(&exr), header(&later));
    assert_eq!(later_header["objects"], json!({"1": "floor \"1\"", "2": "card/face", "3": "late"}));
    let rows: [[f64; 4]; 4] = serde_json::from_value(header["world_from_camera"].clone()).unwrap();
    let [[fx, _, cx], [_, fy, cy], _]: [[f64; 3]; 3] = serde_json::from_value(header["intrinsics"].clone()).unwrap();
    let to_picture = DMat4::from_cols_array(&exr.0.attributes.world_to_normalized_device.unwrap().map(f64::from));

    let (camera, mut seen) = (Camera::new([1.0, 2.0, 6.0], [0.0; 3]), [0; 3]);
    for pixel in pixels(camera.size) {
        assert_eq!(exr.at(["R", "G", "B"], pixel), plain.at(["R", "G", "B"], pixel));
        let [depth, object, material] = exr.at(["depth.Z", "object.id", "material.id"], pixel);
        let on_card = camera.on_plane(pixel, DVec3::Z).map(|it| (it, (it - DVec3::Y).abs().max_element()));
        let on_floor = camera.on_plane(pixel, DVec3::Y);
        let (point, normal, albedo, travel, names) = match (on_card, on_floor) {
            (Some((point, ..0.99)), _) => (point, DVec3::Z, DVec3::X, 0.5, ["card/face", "tint"]),
            (Some((_, ..1.01)), _) => continue,
            (_, Some(point)) if point.length() < 40.0 => {
                (point, DVec3::Y, dvec3(0.25, 0.5, 0.75), 0.0, ["floor \"1\"", "grey"])
            }
            (_, Some(_)) => continue,
            (_, None) => {
                assert_eq!([depth, object, material], [f64::INFINITY, 0.0, 0.0]);
                seen[0] += 1;
                continue;
            }
        };
        seen[object as usize] += 1;
        assert_near(depth / (point - camera.eye).dot(camera.forward()), 1.0, 0.001);
        assert!(DVec3::from(exr.at(["normal.X", "normal.Y", "normal.Z"], pixel)).abs_diff_eq(normal, 1e-4));
        assert!(DVec3::from(exr.at(["albedo.R", "albedo.G", "albedo.B"], pixel)).abs_diff_eq(albedo, 1e-6));
        let moved = camera.project(point) - camera.project(point - DVec3::X * travel);
        assert!(DVec2::from(exr.at(["motion.X", "motion.Y"], pixel)).abs_diff_eq(moved, 0.01));
        assert_eq!([&header["objects"][object.to_string()], &header["materials"][material.to_string()]], names);

        let middle = pixel.as_dvec2() + 0.5;
        let in_camera = ((middle - DVec2::new(cx, cy)) / DVec2::new(fx, fy)).extend(1.0) * depth;
        let rebuilt = DMat4::from_cols_array_2d(&rows).transpose().transform_point3(in_camera);
        assert_near(rebuilt.distance(point) / depth, 0.0, 0.002);
        assert!(to_picture.project_point3(point).truncate().abs_diff_eq(middle / camera.size.as_dvec2(), 1e-4));
    }
    assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
    folder.refuses("it.ron --layers depth --output it.png", 2, &["--layers", ".exr"]);
    folder.refuses("it.ron --layers dept --output it.exr", 2, &["depth", "albedo"]);
}
