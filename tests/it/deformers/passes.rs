//! Every pass sees the same moved vertices: the camera's, the shadows' and culling.

use std::f64::consts::FRAC_PI_6;

use ashlight::Scene;
use glam::{DQuat, DVec2, DVec3, Mat4, UVec2, dvec3};
use serde_json::json;
use tempfile::NamedTempFile;

use super::formulas::{Deformer, Moment, Sea, Vertex};
use super::{FLOOR, sheet};
use crate::support::{
    Camera, FRAME, Gltf, Image, Lab, Lamp, Mask, SHADOW_TECHNIQUES, Solids, Tolerance, With, grid_triangles, moment,
    pixels, ron, scene_with,
};

const WOBBLE: Deformer = Deformer::Wobble { amplitude: 1.2, wavelength: 7.0, period: 5.0 };
const SWAY: Deformer = Deformer::Sway { offset: dvec3(0.9, 0.5, 0.4), length: 0.5, period: 2.2, wavelength: 60.0 };
const FLUTTER: Deformer = Deformer::Flutter { amplitude: 0.9, length: 0.5, wavelength: 9.0 };
const TERRAIN: Deformer = Deformer::Terrain { size: 16.0, height: 2.0, resolution: 16 };
const WAVES: Deformer =
    Deformer::Waves(Sea { amplitude: 0.5, wavelength: 9.0, shortest: 5.0, count: 2, steepness: 0.8 });

/// The subject is a sheet of 2 m that leans by 30°, so that it has vertices above and below its origin.
const MIDDLE: DVec3 = dvec3(-0.5, 1.8, -0.4);
const CELLS: UVec2 = UVec2::splat(8);
const TIME: f64 = 1.5;

fn lean() -> DQuat {
    DQuat::from_rotation_x(FRAC_PI_6)
}

fn vertex(place: DVec2) -> Vertex {
    let offset = lean() * dvec3(2.0 * place.x - 1.0, 0.0, 2.0 * place.y - 1.0);
    Vertex { position: MIDDLE + offset, normal: lean() * DVec3::Y, height: offset.y }
}

fn moved_sheet(moment: &Moment) -> Solids {
    sheet(CELLS, |place| moment.moved(vertex(place)))
}

/// The sheet as a shape. It is scaled, which a deformer's lengths are not.
fn shape() -> String {
    format!("shape: Grid(size: (4, 4), segments: {}), scale: 0.5", CELLS.x)
}

/// The sheet as a model, whose vertices a node or else a joint scales and lifts into place.
fn model(is_skinned: bool) -> NamedTempFile {
    let corners =
        pixels(CELLS).flat_map(|at| [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|it| at + UVec2::from(it)));
    let positions: Vec<_> =
        corners.map(|at| 4.0 * at.as_vec2() / CELLS.as_vec2() - 2.0).map(|at| [at.x, -1.4, at.y]).collect();
    let (mut gltf, count) = (Gltf::default(), positions.len());
    let mut attributes =
        json!({"POSITION": gltf.floats(&positions), "NORMAL": gltf.floats(&vec![[0.0, 1.0, 0.0]; count])});
    let mut node = json!({"translation": [0, 0.7, 0], "scale": [0.5, 0.5, 0.5]});
    if is_skinned {
        attributes["JOINTS_0"] = gltf.shorts(&vec![[0; 4]; count]).into();
        attributes["WEIGHTS_0"] = gltf.floats(&vec![[1.0, 0.0, 0.0, 0.0]; count]).into();
        let (joint, binds) = (gltf.add("nodes", node), gltf.floats(&[Mat4::IDENTITY.to_cols_array()]));
        node = json!({"skin": gltf.add("skins", json!({"joints": [joint], "inverseBindMatrices": binds}))});
    }
    gltf.show(json!({"attributes": attributes}), json!({}), node);
    gltf.save()
}

/// `body` is the sheet's shape or model.
fn set_up(body: &str, fields: &str, others: &str) -> Scene {
    let subject = format!(r#"({body}, position: {}, rotation: (30, 0, 0), material: "it", {fields})"#, ron(MIDDLE));
    scene_with("double_sided: true", &format!("{subject}, {others}"))
}

/// The depth buffer holds these triangles and nothing else.
#[track_caller]
fn assert_depth_shows(lab: &mut Lab, triangles: &Solids) {
    let camera = lab.camera;
    lab.positions().assert_matches(Tolerance::absolute(1e-3), |pixel| match triangles.seen(&camera, pixel)? {
        Some(hit) => (hit.normal.dot(camera.ray(pixel)).abs() > 0.2).then_some(hit.point),
        None => Some(DVec3::ZERO),
    });
}

fn assert_drawn_where_the_formula_says(deformer: Deformer, body: &str) {
    let (lab, mut scene) = (&mut Lab::new(Camera::new([0.5, 5.0, 3.0], MIDDLE)), set_up(body, &deformer.field(), ""));
    for time in [0.0, TIME, 4.0] {
        lab.render_at(&mut scene, time);
        let triangles = moved_sheet(&deformer.at(time, lab));
        assert_depth_shows(lab, &triangles);
    }
}

#[test]
fn motion_vectors_follow_every_deformer() {
    let (lab, skinned) = (&mut Lab::new(Camera::new([0.5, 5.0, 3.0], MIDDLE).sized(320, 180)), model(true));
    let skinned = format!("model: File({:?})", skinned.path());
    let cases = [WOBBLE, SWAY, FLUTTER, TERRAIN, WAVES].map(|it| (it, shape())).into_iter().chain([(WOBBLE, skinned)]);
    for (deformer, body) in cases {
        let scene = &mut set_up(&body, &deformer.field(), "");
        let moments = [TIME - FRAME, TIME].map(|time| {
            lab.render_at(scene, time);
            let moment = deformer.at(time, lab);
            let triangles = grid_triangles(CELLS, |at| moment.moved(vertex(at.as_dvec2() / CELLS.as_dvec2())));
            moment::Moment { camera: lab.camera, triangles }
        });
        let longest = lab.assert_moves(scene, TIME, moments.each_ref());
        assert!(longest > 0.15, "{} moves only {longest} pixels", deformer.field());
    }
}

/// After a frame at time 0, whose maps the cache must not keep.
fn assert_casts_the_moved_shadow(deformer: Deformer) {
    let camera = Camera { fov_degrees: 40.0, ..Camera::new([3.0, 4.5, 4.5], [0.2, 0.0, 0.0]) };
    let lab = &mut Lab::new(camera.sized(240, 135));
    for lamp in Lamp::each_kind(dvec3(-3.0, 7.0, -2.0)) {
        let mut scene = set_up(&shape(), &deformer.field(), &format!("{FLOOR}, {}", lamp.entity("")));
        scene.with("view", "shadow").with("shadows.size", 1024).with("shadows.cascades", 1).with("shadows.cache", true);
        let mut mask = None;
        // `virtual` is `pcf` for the other lights.
        for technique in SHADOW_TECHNIQUES.into_iter().filter(|&it| it != "virtual" || matches!(lamp, Lamp::Sun(_))) {
            println!("{lamp:?}, {technique}");
            let before = lab.render(scene.with("shadows.technique", technique));
            let after = lab.render_at(&mut scene, TIME);
            let mask = mask.get_or_insert_with(|| {
                let triangles = moved_sheet(&deformer.at(TIME, lab));
                let mask = Mask::on_floor(&triangles, &lab.camera, lamp, 4);
                assert_tells_apart(&mask, &before, &lab.camera, lamp);
                mask
            });
            mask.assert_shown_by(&after);
        }
    }
}

/// A shadow from the resting sheet, or from an earlier frame, would not pass for the moved one.
#[track_caller]
fn assert_tells_apart(mask: &Mask, earlier: &Image, camera: &Camera, lamp: Lamp) {
    let resting = sheet(UVec2::ONE, |place| vertex(place).position);
    let at_rest = Image::of(camera.size, |pixel| {
        let is_lit = camera.on_plane(pixel, DVec3::Y).and_then(|point| lamp.reaches(&resting, point, DVec3::Y));
        DVec3::splat(is_lit.unwrap_or_default().into())
    });
    let errors = [mask.errors(&at_rest), mask.errors(earlier)];
    assert!(errors.iter().all(|&count| count > 20), "the shadow moves by only {errors:?} pixels");
}

/// The camera, and then a spot light, stand between the resting sheet and the moved one, and face the latter.
fn assert_not_culled_by_its_resting_bounds(deformer: Deformer, body: &str) {
    const GAP: f64 = 0.1;
    let lab = &mut Lab::new(Camera::front(1.0).sized(48, 48));
    lab.render_at(&mut set_up(body, &deformer.field(), ""), TIME);
    let (moment, normal) = (deformer.at(TIME, lab), lean() * DVec3::Y);
    let inner = pixels(CELLS - 1).map(|at| moment.moved(vertex((at + 1).as_dvec2() / CELLS.as_dvec2())));
    let lift = |point: &DVec3| (point - MIDDLE).dot(normal);
    let farthest = inner.max_by(|a, b| lift(a).abs().total_cmp(&lift(b).abs())).unwrap();
    let ahead = normal * lift(&farthest).signum();
    let eye = farthest - GAP * ahead;
    lab.camera = Camera { eye, target: farthest, fov_degrees: 20.0, ..lab.camera };
    lab.render(&mut set_up(body, "", ""));
    assert_eq!(lab.stats().instances, 0, "the resting sheet is in view");
    for culling in ["frustum", "occlusion"] {
        lab.render_at(set_up(body, &deformer.field(), "").with("culling", culling), TIME);
        assert_depth_shows(lab, &moved_sheet(&moment));
    }

    let [light, wall] = [eye, eye + 6.0 * ahead].map(ron);
    let spot = format!("(position: {light}, look_at: {wall}, light: Spot(candela: 9, cone: (9, 10), shadows: true))");
    let wall = format!("(position: {wall}, look_at: {light}, shape: Box(size: (4, 4, 0.1)))");
    lab.camera = Camera { eye: eye + 5.0 * ahead, target: eye + 6.0 * ahead, ..lab.camera };
    for (fields, light) in [(String::new(), DVec3::ONE), (deformer.field(), DVec3::ZERO)] {
        let mut scene = set_up(body, &fields, &format!("{spot}, {wall}"));
        scene.with("view", "shadow").with("shadows.size", 128).with("shadows.technique", "hard");
        lab.render_at(&mut scene, TIME).assert_matches(Tolerance::EXACT, |_| Some(light));
    }
}

fn assert_works_on_imported_models(deformer: Deformer) {
    for file in [false, true].map(model) {
        let body = format!("model: File({:?})", file.path());
        assert_drawn_where_the_formula_says(deformer, &body);
        assert_not_culled_by_its_resting_bounds(deformer, &body);
    }
}

macro_rules! for_each_deformer {
    ($($name:ident: $deformer:ident),*) => {$(
        mod $name {
            #[test]
            fn is_drawn_where_the_formula_says() {
                super::assert_drawn_where_the_formula_says(super::$deformer, &super::shape());
            }

            #[test]
            fn casts_the_moved_shadow_under_every_technique() {
                super::assert_casts_the_moved_shadow(super::$deformer);
            }

            #[test]
            fn is_not_culled_by_its_resting_bounds() {
                super::assert_not_culled_by_its_resting_bounds(super::$deformer, &super::shape());
            }

            #[test]
            fn works_on_rigid_and_skinned_models() {
                super::assert_works_on_imported_models(super::$deformer);
            }
        }
    )*};
}

for_each_deformer!(wobble: WOBBLE, sway: SWAY, flutter: FLUTTER, terrain: TERRAIN, waves: WAVES);
