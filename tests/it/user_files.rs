//! Models as users really have them, against twins that say the same plainly.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};
use serde_json::{Value, json};

use crate::support::{Camera, Gltf, Lab, Tolerance, With, assert_near};

const TO_SUN: DVec3 = dvec3(0.48, 0.6, 0.64);

fn lab() -> Lab {
    Lab::new(Camera::front(3.0))
}

fn file(build: impl FnOnce(&mut Gltf)) -> Gltf {
    let mut file = Gltf::default();
    build(&mut file);
    file.sun(TO_SUN, PI);
    file
}

fn matte() -> Value {
    json!({"pbrMetallicRoughness": {"metallicFactor": 0}})
}

#[track_caller]
fn assert_twins(own: &Gltf, twin: &Gltf) {
    let lab = &mut lab();
    let expected = lab.render(&mut twin.open());
    assert!(expected.lit().count() > 100);
    lab.render(&mut own.open()).assert_same(&expected, Tolerance::absolute(0.01));
}

#[test]
fn an_unlit_colour_is_the_same_under_any_light_and_exposure() {
    for (lux, exposure) in [(3.0, "0.01"), (1e5, "auto"), (0.01, "auto")] {
        let mut file = Gltf::default();
        file.show_square(Gltf::unlit([0.5, 0.25, 0.1, 1.0]), json!({"scale": [0.3, 0.3, 0.3]}));
        file.show_square(matte(), json!({"translation": [0, 0, -1], "scale": [9, 9, 9]}));
        file.sun(DVec3::Z, lux);
        for renderer in ["raster", "path"] {
            let image =
                lab().render(file.open().with("exposure", exposure).with("renderer", renderer).with("path.samples", 1));
            assert!(image.middle().abs_diff_eq(dvec3(0.5, 0.25, 0.1), 0.002), "{} at {lux} lux", image.middle());
            if exposure == "auto" {
                assert_near(image.at(glam::UVec2::splat(4)).x, 0.22, 0.02);
            }
        }
    }
}

#[test]
fn made_tangents_follow_a_texture_transform() {
    let bumpy = |transform: Value, place: fn([f32; 2]) -> [f32; 2]| {
        file(|file| {
            let (mut square, map) = (file.square(), file.texture(1, json!({}), |_, _| [160, 110, 245, 255]));
            square["attributes"]["TEXCOORD_0"] = file.floats(&Gltf::square_uvs().map(place)).into();
            let mut material = matte();
            material["normalTexture"] = json!({"index": map, "extensions": {"KHR_texture_transform": transform}});
            file.show(square, material, json!({}));
        })
    };
    assert_twins(&bumpy(json!({"rotation": PI / 2.0}), |uv| uv), &bumpy(json!({}), |[u, v]| [v, -u]));
    assert_twins(&bumpy(json!({"scale": [1, -2]}), |uv| uv), &bumpy(json!({}), |[u, v]| [u, -2.0 * v]));
}

#[test]
fn a_clearcoats_normal_map_follows_its_own_transform() {
    let coated = |texel: [u8; 4], transform: Value| {
        file(|file| {
            let [flat, bumps] = [[128, 128, 255, 255], texel].map(|texel| file.texture(1, json!({}), |_, _| texel));
            let map = json!({"index": bumps, "extensions": {"KHR_texture_transform": transform}});
            let coat = json!({"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.4, "clearcoatNormalTexture": map});
            let mut material = matte();
            material["normalTexture"] = json!({"index": flat});
            material["extensions"] = json!({"KHR_materials_clearcoat": coat});
            file.show_square(material, json!({}));
        })
    };
    let twin = coated([160, 170, 245, 255], json!({}));
    // The map's U runs along the mesh's V, which is downwards, and so its green points to the right.
    assert_twins(&coated([85, 160, 245, 255], json!({"rotation": PI / 2.0})), &twin);
    assert_twins(&coated([160, 85, 245, 255], json!({"scale": [1, -2]})), &twin);
}

#[test]
fn morphs_move_colours_and_each_of_many_uv_sets() {
    // Each map is black where U is under a half, and reads a set of its own.
    let painted = |is_morphed: bool| {
        file(|file| {
            let mut square = file.square();
            let map = file.texture(2, json!({"magFilter": 9728}), |x, _| [255 * x as u8; 4]);
            let (mut target, mut material) = (json!({}), matte());
            let mut add = |name: String, base: usize, offset: usize, sum: usize| {
                square["attributes"][&name] = if is_morphed { base } else { sum }.into();
                target[&name] = offset.into();
            };
            for set in 0..4 {
                let [base, offset, sum] = [0.25, 1.0, 0.75].map(|u| file.floats(&[[u, 0.5]; 6]));
                add(format!("TEXCOORD_{set}"), base, offset, sum);
            }
            let [base, offset, sum] =
                [[1.0, 0.0, 0.0], [-1.0, 2.0, 0.5], [0.5, 1.0, 0.25]].map(|it| file.floats(&[it; 6]));
            add("COLOR_0".into(), base, offset, sum);
            let read = |set: usize| json!({"index": map, "texCoord": if is_morphed { set } else { 0 }});
            material["pbrMetallicRoughness"]["baseColorTexture"] = read(3);
            material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = read(0);
            (material["occlusionTexture"], material["emissiveTexture"]) = (read(1), read(2));
            material["emissiveFactor"] = json!([0, 0, 0.5]);
            square["targets"] = if is_morphed { json!([target]) } else { json!([]) };
            file.show(square, material, json!({"weights": [0.5]}));
        })
    };
    assert_twins(&painted(true), &painted(false));
}

#[test]
fn every_one_of_twelve_joints_pulls() {
    let skinned = file(|file| {
        let mut square = file.square();
        for set in 0..3 {
            square["attributes"][format!("JOINTS_{set}")] =
                file.shorts(&[[0, 1, 2, 3].map(|it| 4 * set + it); 6]).into();
            square["attributes"][format!("WEIGHTS_{set}")] = file.floats(&[[1.0 / 12.0; 4]; 6]).into();
        }
        let joints =
            Vec::from_iter((0..12).map(|it| file.add("nodes", json!({"translation": [0.1 * f64::from(it), 0, 0]}))));
        let skin = file.add("skins", json!({"joints": joints}));
        file.show(square, matte(), json!({"skin": skin}));
    });
    assert_twins(&skinned, &file(|file| _ = file.show_square(matte(), json!({"translation": [0.55, 0, 0]}))));
}

#[test]
fn what_is_hidden_moves_neither_the_camera_nor_the_ground() {
    let fitted = |hidden: Option<(Value, Value)>| {
        let file = file(|file| {
            file.show_square(matte(), json!({}));
            if let Some((material, mut node)) = hidden {
                node["children"] = json!([file.show_square(material, json!({"translation": [0, -1, 0]}))]);
                node["translation"] = json!([0, -50, 0]);
                file.add("nodes", node);
            }
        });
        lab().render_own_view(file.open().with("ground", true).with("shadows.technique", "pcf"), 0.0)
    };
    let clear = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}});
    let (invisible, alone) = (json!({"extensions": {"KHR_node_visibility": {"visible": false}}}), fitted(None));
    for hidden in [
        (matte(), json!({"scale": [0, 0, 0]})),
        (matte(), json!({"scale": [1e-5, 1e-5, 1e-5]})),
        (matte(), invisible),
        (clear, json!({})),
    ] {
        fitted(Some(hidden)).assert_same(&alone, Tolerance::absolute(0.002));
    }
}

/// A model of 12 cm on a floor, with a second one at the floor's edge if it `has_neighbour`.
fn on_floor(half_width: f64, has_neighbour: bool) -> Gltf {
    file(|file| {
        file.show_square(matte(), json!({"scale": [0.06, 0.06, 0.06], "translation": [0, 0.06, 0]}));
        if has_neighbour {
            file.show_square(matte(), json!({"translation": [half_width, 1, 0]}));
        }
        let lying = [-(0.5f64.sqrt()), 0.0, 0.0, 0.5f64.sqrt()];
        file.show_square(matte(), json!({"scale": [half_width, half_width, 1], "rotation": lying}));
    })
}

#[test]
fn a_small_model_on_a_huge_floor_is_framed_and_casts() {
    let lab = &mut lab();
    lab.render_own_view(&mut on_floor(5000.0, false).open(), 0.0);
    assert!(lab.image("gbuffer.depth").middle().x > 5e-4, "the model is about as far as the camera's target");
    lab.camera = Camera::new([0.0, 0.3, -0.2], [0.0, 0.0, 0.0]);
    // With a neighbour the shadow is softer, so it is measured nearer to the middle of its edge.
    for (has_neighbour, small_width, darkness, tolerance) in [(false, 0.5, 0.2, 0.03), (true, 4.0, 0.3, 0.08)] {
        let [huge, small] = [5000.0, small_width].map(|half_width| {
            let image = lab.render(on_floor(half_width, has_neighbour).open().with("shadows.technique", "pcf"));
            image.pixels().filter(|(_, light)| light.x < darkness).count() as f64
        });
        assert!(small > 300.0);
        assert_near(huge / small, 1.0, tolerance);
    }
}

#[test]
fn a_files_camera_keeps_its_width_and_its_far_plane() {
    let through = |camera: Value| {
        let file = file(|file| {
            file.show_square(Gltf::unlit([1.0, 0.0, 0.0, 1.0]), json!({"translation": [0, 0, 0.001]}));
            file.show_square(Gltf::unlit([0.0, 1.0, 0.0, 1.0]), json!({}));
            file.show_square(
                Gltf::unlit([0.0, 0.0, 1.0, 1.0]),
                json!({"translation": [0, 0, -9], "scale": [99, 99, 1]}),
            );
            let camera = file.add("cameras", camera);
            file.add("nodes", json!({"camera": camera, "translation": [0, 0, 4]}));
        });
        Lab::new(Camera::front(1.0).sized(64, 64)).render_own_view(&mut file.open(), 0.0).mean()
    };
    // At four times its height, the view is 4 m wide where the square of 2 m stands.
    let yfov = 2.0 * 0.125f64.atan();
    let wide = |far: f64| through(json!({"perspective": {"yfov": yfov, "aspectRatio": 4, "znear": 0.1, "zfar": far}}));
    assert_eq!((wide(10.0), wide(20.0)), (dvec3(0.25, 0.0, 0.0), dvec3(0.25, 0.0, 0.75)));
    let deep = json!({"orthographic": {"xmag": 2, "ymag": 0.5, "znear": 0, "zfar": 1e12}});
    assert_eq!(through(deep), dvec3(0.25, 0.0, 0.75));
}

#[test]
fn a_camera_is_given_in_a_far_models_own_coordinates() {
    let place = dvec3(512_000.0, 300.0, 5_412_000.0);
    let at =
        |place: DVec3| file(|file| _ = file.show_square(matte(), json!({"translation": (place + 0.123).to_array()})));
    let far = Lab::new(Camera::new(place + 3.0 * DVec3::Z, place)).render(&mut at(place).open());
    far.assert_same(&lab().render(&mut at(DVec3::ZERO).open()), Tolerance::HALF_FLOAT);
}

#[test]
fn thickness_follows_the_scale_across_the_surface() {
    let pane = |depth: f64, thickness: f64| {
        file(|file| {
            let volume =
                json!({"thicknessFactor": thickness, "attenuationColor": [0.5, 0.5, 0.5], "attenuationDistance": 0.1});
            let mut glass = matte();
            glass["extensions"] =
                json!({"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume});
            file.show_square(glass, json!({"scale": [1, 1, depth]}));
            file.show_square(Gltf::unlit([1.0; 4]), json!({"translation": [0, 0, -1], "scale": [9, 9, 9]}));
        })
    };
    assert_twins(&pane(0.1, 1.0), &pane(1.0, 0.1));
}
