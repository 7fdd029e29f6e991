//! Casters that are not rigid and solid, under every technique and kind of light. Each is made from glTF's square.

use glam::{DVec3, Mat4, dvec3};
use serde_json::json;

use super::{FITTING_SIZE, FLOOR, LAMPS, TECHNIQUES, margin, shadow_view, yard_camera};
use crate::support::{Gltf, Lab, Mask, Solids, With, ron};

/// The square lies level there.
const PLACE: DVec3 = dvec3(0.0, 1.5, 0.0);

/// A rectangle in the square's plane and as deep as it, between two values of x.
fn sheet(left: f64, right: f64) -> Solids {
    Solids::default().cuboid(PLACE + DVec3::X * (left + right) / 2.0, [right - left, 1e-4, 2.0], 0.0)
}

/// At 1.5 s, after a frame at 0 s whose maps must not be kept.
#[track_caller]
fn assert_casts_as(gltf: &Gltf, shape: &Solids, is_cut_out: bool) {
    let (file, lab) = (gltf.save(), &mut Lab::new(yard_camera()));
    let model = format!("(position: {}, rotation: (-90, 0, 0), model: File({:?}))", ron(PLACE), file.path());
    for lamp in LAMPS {
        for technique in TECHNIQUES {
            println!("{lamp:?}, {technique}");
            let mut scene = shadow_view(lamp, &format!("{model}, {FLOOR}"));
            scene.with("shadows.size", FITTING_SIZE).with("shadows.cache", true);
            lab.render(scene.with("shadows.technique", technique));
            let is_mapped = technique == "volume" && is_cut_out;
            let mask = Mask::on_floor(shape, &lab.camera, lamp, margin(if is_mapped { "pcf" } else { technique }));
            mask.assert_shown_by(&lab.render_at(&mut scene, 1.5));
        }
    }
}

/// 1 for the vertices of the square's right edge, and 0 for those of its left.
fn rightness() -> [f32; 6] {
    Gltf::SQUARE.map(|[x, ..]| x.max(0.0))
}

#[test]
fn a_skinned_mesh_casts_in_its_pose() {
    let mut gltf = Gltf::default();
    let joints = [(); 2].map(|()| gltf.add("nodes", json!({})));
    let binds = gltf.floats(&[Mat4::IDENTITY.to_cols_array(); 2]);
    let skin = gltf.add("skins", json!({"joints": joints, "inverseBindMatrices": binds}));
    let mut square = gltf.square();
    square["attributes"]["JOINTS_0"] = gltf.shorts(&[[0, 1, 0, 0]; 6]).into();
    square["attributes"]["WEIGHTS_0"] = gltf.floats(&rightness().map(|it| [1.0 - it, it, 0.0, 0.0])).into();
    gltf.show(square, json!({}), json!({"skin": skin}));
    gltf.clip((joints[0], "translation"), "LINEAR", &[0.0, 2.0], &[[0.0; 3], [-2.0, 0.0, 0.0]]);
    assert_casts_as(&gltf, &sheet(-2.5, 1.0), false);
}

#[test]
fn a_morphed_mesh_casts_in_its_shape() {
    let mut gltf = Gltf::default();
    let mut square = gltf.square();
    square["targets"] = json!([{"POSITION": gltf.floats(&rightness().map(|it| [it, 0.0, 0.0]))}]);
    let node = gltf.show(square, json!({}), json!({}));
    gltf.clip((node, "weights"), "LINEAR", &[0.0, 2.0], &[[0.0], [1.0]]);
    assert_casts_as(&gltf, &sheet(-1.0, 1.75), false);
}

#[test]
fn a_cut_out_casts_its_holes() {
    let mut gltf = Gltf::default();
    gltf.show_half_square(json!({}));
    assert_casts_as(&gltf, &sheet(0.0, 1.0), true);
}
