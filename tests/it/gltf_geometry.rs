//! Awkward glTF geometry renders as its plain twin does, and cameras see what the specification says.

use glam::{DAffine3, DQuat, DVec2, DVec3, UVec2, Vec3, dvec3};
use serde_json::{Value, json};

use crate::support::{Camera, Gltf, Image, Lab, Tolerance, With, assert_near, pixels};

/// The bytes of a normal that leans right and up.
const LEANING: [u8; 4] = [180, 160, 235, 255];

fn lab() -> Lab {
    Lab::new(Camera::new([0.4, 0.3, 3.5], DVec3::ZERO))
}

fn normals(lab: &mut Lab, gltf: &Gltf) -> Image {
    lab.render(gltf.open().with("view", "normal"))
}

/// `expected` is the normal all over the square.
#[track_caller]
fn assert_normal(lab: &mut Lab, gltf: &Gltf, expected: DVec3) {
    normals(lab, gltf).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        Gltf::square_uv_at(&lab.camera, pixel).map(|_| 0.5 + 0.5 * expected.normalize())
    });
}

fn leaning() -> DVec3 {
    dvec3(LEANING[0].into(), LEANING[1].into(), LEANING[2].into()) / 127.5 - 1.0
}

fn bumpy(gltf: &mut Gltf) -> Value {
    json!({"normalTexture": {"index": gltf.texture(1, json!({}), |_, _| LEANING)}})
}

#[test]
fn a_normal_map_follows_its_uvs_mirrored_or_not_with_or_without_tangents() {
    let lab = &mut lab();
    for (u, v) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)] {
        for has_tangents in [true, false] {
            let mut gltf = Gltf::default();
            let (mut square, material) = (gltf.square(), bumpy(&mut gltf));
            square["attributes"]["TEXCOORD_0"] = gltf.floats(&Gltf::square_uvs().map(|[s, t]| [s * u, t * v])).into();
            if has_tangents {
                square["attributes"]["TANGENT"] = gltf.floats(&[[u, 0.0, 0.0, u * v]; 6]).into();
            }
            gltf.show(square, material, json!({}));
            assert_normal(lab, &gltf, leaning() * dvec3(u.into(), v.into(), 1.0));
        }
    }
}

#[test]
fn a_negative_scale_mirrors_winding_normals_and_tangents() {
    let lab = &mut lab();
    // The last one faces away, and is seen from behind.
    for scale in [dvec3(-1.0, 1.0, 1.0), dvec3(1.0, -1.0, 1.0), dvec3(-1.0, -1.0, 1.0), dvec3(1.0, 1.0, -1.0)] {
        let mut gltf = Gltf::default();
        let material = bumpy(&mut gltf);
        gltf.show_square(material, json!({"scale": scale}));
        if scale.z < 0.0 {
            assert_eq!(normals(lab, &gltf).lit().count(), 0);
            gltf.json["materials"][0]["doubleSided"] = true.into();
        }
        assert_normal(lab, &gltf, leaning() * scale * scale.z);
    }
}

#[test]
fn the_normal_scale_flattens_the_map() {
    let mut gltf = Gltf::default();
    let mut material = bumpy(&mut gltf);
    material["normalTexture"]["scale"] = 0.25.into();
    gltf.show_square(material, json!({}));
    assert_normal(&mut lab(), &gltf, leaning() * dvec3(0.25, 0.25, 1.0));
}

#[test]
fn an_uneven_scale_carries_normals_by_the_inverse_transpose() {
    let mut gltf = Gltf::default();
    let mut square = gltf.square();
    square["attributes"]["NORMAL"] = gltf.floats(&[[0.6, 0.0, 0.8]; 6]).into();
    gltf.show(square, json!({}), json!({"scale": [3, 1, 0.5]}));
    assert_normal(&mut lab(), &gltf, dvec3(0.6 / 3.0, 0.0, 0.8 / 0.5));
}

#[test]
fn missing_normals_mean_flat_shading() {
    let folded = Gltf::SQUARE.map(|[x, y, _]| [x, y, 0.4 * (x - y).abs()]);
    let geometric_normals = folded.as_chunks::<3>().0.iter().flat_map(|triangle| {
        let [a, b, c] = triangle.map(Vec3::from);
        [(b - a).cross(c - a).normalize().to_array(); 3]
    });
    let (lab, geometric_normals) = (&mut lab(), geometric_normals.collect::<Vec<_>>());
    for scale in [[1, 1, 1], [-1, 1, 1], [1, 1, -1]] {
        let [bare, twin] = [false, true].map(|has_normals| {
            let mut gltf = Gltf::default();
            let mut primitive = json!({"attributes": {"POSITION": gltf.floats(&folded)}});
            if has_normals {
                primitive["attributes"]["NORMAL"] = gltf.floats(&geometric_normals).into();
            }
            gltf.show(primitive, json!({"doubleSided": true}), json!({"scale": scale}));
            normals(lab, &gltf)
        });
        bare.assert_same(&twin, Tolerance::HALF_FLOAT);
    }
}

#[test]
fn instances_equal_as_many_child_nodes() {
    let translations = [[-1.2, 0.3, 0.0], [0.0, -0.4, 0.2], [1.1, 0.2, -0.5]];
    let rotations = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.28, 0.0, 0.96], [0.0, 0.0, 0.6, 0.8]];
    let scales = [[0.5, 0.5, 0.5], [-0.4, 0.3, 1.0], [0.2, 0.6, 1.0]];
    let lab = &mut lab();
    let [instanced, twin] = [true, false].map(|is_instanced| {
        let mut gltf = Gltf::default();
        let material = bumpy(&mut gltf);
        let mut parent = json!({"translation": [0.1, 0.2, 0], "rotation": DQuat::from_rotation_x(0.3)});
        if is_instanced {
            parent["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({
                "TRANSLATION": gltf.floats(&translations), "ROTATION": gltf.floats(&rotations),
                "SCALE": gltf.floats(&scales),
            });
            gltf.show_square(material, parent);
        } else {
            let child =
                |n: usize| json!({"translation": translations[n], "rotation": rotations[n], "scale": scales[n]});
            parent["children"] = (0..3).map(|n| gltf.show_square(material.clone(), child(n))).collect();
            gltf.add("nodes", parent);
        }
        normals(lab, &gltf)
    });
    instanced.assert_same(&twin, Tolerance::HALF_FLOAT);
}

#[test]
fn points_and_lines_land_on_their_pixels() {
    let lab = &mut lab();
    let (camera, corners) = (lab.camera, [[20, 10], [120, 10], [120, 70], [20, 70]].map(UVec2::from));
    let positions = corners.map(|pixel| (camera.eye + 3.0 * camera.ray(pixel)).as_vec3().to_array());
    let is_on_outline = |pixel: UVec2| {
        pixel.clamp(corners[0], corners[2]) == pixel && (pixel.cmpeq(corners[0]) | pixel.cmpeq(corners[2])).any()
    };
    // Points, lines, a loop and a strip. Drivers may differ by a pixel at the ends of each line.
    for (mode, count, slack) in [(0, 4.0, 0.0), (1, 200.0, 2.0), (2, 320.0, 4.0), (3, 260.0, 3.0)] {
        // Without normals, the specification has them shown unlit.
        for material in [
            Gltf::unlit([0.5, 0.25, 1.0, 1.0]),
            json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 1]}}),
        ] {
            let mut gltf = Gltf::default();
            let primitive = json!({"mode": mode, "attributes": {"POSITION": gltf.floats(&positions)}});
            gltf.show(primitive, material, json!({}));
            let image = lab.render(&mut gltf.open());
            assert_near(image.lit().count() as f64, count, slack);
            assert!(
                image.lit().all(|(pixel, color)| is_on_outline(pixel) && color.distance(dvec3(0.5, 0.25, 1.0)) < 0.001)
            );
        }
    }
}

/// A white square, seen through the file's camera, which stands under a parent and is rolled.
/// `ray` takes a point from -1 to 1, rightwards and up, to an origin and a direction in the camera's space.
#[track_caller]
fn assert_camera_sees(camera: Value, ray: impl Fn(DVec2) -> (DVec3, DVec3)) {
    let (turn, roll) = (DQuat::from_rotation_y(0.4), DQuat::from_rotation_z(0.3));
    let mut gltf = Gltf::default();
    gltf.show_square(Gltf::unlit([1.0; 4]), json!({}));
    let camera = gltf.add("cameras", camera);
    let node = gltf.add("nodes", json!({"camera": camera, "translation": [0.3, 0.1, 4], "rotation": roll}));
    gltf.add("nodes", json!({"children": [node], "rotation": turn}));
    let to_world = DAffine3::from_quat(turn) * DAffine3::from_rotation_translation(roll, dvec3(0.3, 0.1, 4.0));

    let image = lab().render_own_view(&mut gltf.open(), 0.0);
    let reach = |pixel: UVec2| {
        let (origin, direction) =
            ray(((pixel.as_dvec2() + 0.5) / image.size.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0));
        let (origin, direction) = (to_world.transform_point3(origin), to_world.transform_vector3(direction));
        (origin - direction * origin.z / direction.z).abs().max_element()
    };
    assert!(pixels(image.size).any(|pixel| reach(pixel) < 1.0));
    image.assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        ((reach(pixel) - 1.0).abs() > 0.002).then(|| DVec3::splat((reach(pixel) < 1.0).into()))
    });
}

#[test]
fn a_perspective_camera_has_its_field_of_view() {
    let camera = json!({"type": "perspective", "perspective": {"yfov": 0.9, "znear": 0.1}});
    assert_camera_sees(camera, |at| (DVec3::ZERO, (at * DVec2::new(16.0 / 9.0, 1.0) * 0.45_f64.tan()).extend(-1.0)));
}

#[test]
fn an_orthographic_camera_has_parallel_rays() {
    let camera = json!({"type": "orthographic", "orthographic": {"xmag": 3.2, "ymag": 1.8, "znear": 0, "zfar": 9}});
    assert_camera_sees(camera, |at| ((at * DVec2::new(3.2, 1.8)).extend(0.0), DVec3::NEG_Z));
}

#[test]
fn an_orthographic_camera_sees_clustered_lights_in_place() {
    let mut gltf = Gltf::default();
    let matte = json!({"pbrMetallicRoughness": {"metallicFactor": 0},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0}}});
    gltf.show_square(matte, json!({"scale": [9, 9, 9]}));
    let lens = json!({"type": "orthographic", "orthographic": {"xmag": 3.2, "ymag": 1.8, "znear": 0, "zfar": 9}});
    let camera = gltf.add("cameras", lens);
    gltf.add("nodes", json!({"camera": camera, "translation": [0, 0, 4]}));
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{"type": "point", "range": 1.5}]);
    let lamps = [dvec3(-3.5, 0.0, 0.5), dvec3(0.0, 1.0, 0.7), dvec3(1.0, -1.0, 0.4), dvec3(3.0, 1.5, 1.0)];
    for lamp in lamps {
        gltf.add("nodes", json!({"translation": lamp, "extensions": {"KHR_lights_punctual": {"light": 0}}}));
    }
    lab().render_own_view(&mut gltf.open(), 0.0).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        let point = dvec3(f64::from(pixel.x) - 79.5, 44.5 - f64::from(pixel.y), 0.0) / 25.0;
        let lux =
            |lamp: DVec3| (1.0 - (lamp.distance(point) / 1.5).powi(4)).max(0.0) * lamp.z / lamp.distance(point).powi(3);
        Some(DVec3::splat(lamps.map(lux).iter().sum::<f64>() / std::f64::consts::PI))
    });
}
