//! Solid textures against a port in double precision, and triplanar maps.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, DVec4, Mat4, UVec2, Vec3Swizzles, dvec2, dvec3};
use serde_json::json;

use crate::support::noise::fractal;
use crate::support::{Camera, Gltf, Hit, Image, Lab, Map, Solids, Tolerance, With, gradient, ron, scene_with};

const OCTAVES: i32 = 3;
const TURBULENCE: f64 = 0.6;
const SEED: f64 = 5.0;
const RAMP: [DVec3; 3] = [dvec3(0.0, 0.2, 1.0), dvec3(0.5, 1.0, 0.4), dvec3(1.0, 0.1, 0.0)];

/// Each with a size at which no detail is too fine for a pixel.
const KINDS: [(&str, f64); 4] = [("Clouds", 0.8), ("Marble", 3.0), ("Wood", 3.0), ("Sines", 0.7)];

fn material(kind: &str, size: f64, bump: f64) -> String {
    let colors = RAMP.map(ron).join(", ");
    format!(
        "solid: (kind: {kind}, colors: [{colors}], size: {size}, octaves: {OCTAVES}, turbulence: {TURBULENCE},
        bump: {bump}, seed: {SEED})"
    )
}

fn noise(point: DVec3) -> f64 {
    fractal(point + SEED * dvec3(3.7, -2.9, 1.3), OCTAVES)
}

/// The place on the ramp, for a point in units of the size.
fn pattern(kind: &str, p: DVec3) -> f64 {
    let band = |turns: f64, power: i32| (0.5 * TAU * turns).cos().powi(2 * power);
    match kind {
        "Marble" => {
            let turns = p.dot(dvec3(0.5, 0.7, 0.3)) + TURBULENCE * noise(p);
            0.6 * band(turns, 24) + 0.3 * band(turns, 2) + 0.1 * (0.5 + noise(p))
        }
        "Wood" => {
            let grain = noise(p * dvec3(1.5, 0.25, 1.5));
            0.7 * band(8.0 * p.xz().length() + TURBULENCE * grain, 2) + 0.3 * (0.5 + grain)
        }
        "Sines" => {
            let bent = TAU * p + 2.0 * TURBULENCE * (0.5 * TAU * p.yzx()).map(f64::sin);
            0.5 + bent.map(f64::sin).element_sum() / 6.0
        }
        _ => 0.5 + 0.5 * TURBULENCE * noise(p),
    }
}

fn ramp(place: f64) -> DVec3 {
    let stop = 2.0 * place.clamp(0.0, 1.0);
    if stop < 1.0 { RAMP[0].lerp(RAMP[1], stop) } else { RAMP[1].lerp(RAMP[2], stop - 1.0) }
}

/// Two boxes that run into each other, on both sides of the origin. One pattern has to run through all their faces.
fn blocks() -> Solids {
    Solids::default().cuboid([-0.6, 0.0, 0.0], [1.4, 1.2, 1.2], 35.0).cuboid([0.7, -0.2, 0.1], [1.6, 0.7, 1.3], -15.0)
}

fn lab() -> Lab {
    Lab::new(Camera::new([0.4, 1.9, 2.3], DVec3::ZERO).sized(256, 144))
}

/// One pixel in four, where the surface does not slant so much that detail fades.
#[track_caller]
fn assert_shows(image: &Image, camera: &Camera, solids: &Solids, tolerance: f64, expected: impl Fn(Hit) -> DVec3) {
    image.assert_matches(Tolerance::absolute(tolerance), |pixel| {
        let hit = (pixel % 2 == UVec2::ZERO).then(|| solids.seen(camera, pixel))???;
        (hit.normal.dot(-camera.ray(pixel)) > 0.4).then(|| expected(hit))
    });
}

#[test]
fn colours_match_the_port_and_run_on_across_faces() {
    let (lab, blocks) = (&mut lab(), blocks());
    for (kind, size) in KINDS {
        println!("{kind}");
        let material = format!("unlit: true, {}", material(kind, size, 0.0));
        let image = lab.render(&mut scene_with(&material, &blocks.entities(r#"material: "it""#)));
        assert_shows(&image, &lab.camera, &blocks, 0.004, |hit| ramp(pattern(kind, hit.point / size)));
    }
}

#[test]
fn normals_match_finite_differences_of_the_port() {
    const BUMP: f64 = 0.1;
    let (lab, blocks) = (&mut lab(), blocks());
    for (kind, size) in KINDS {
        println!("{kind}");
        let mut scene = scene_with(&material(kind, size, BUMP), &blocks.entities(r#"material: "it""#));
        let image = lab.render(scene.with("view", "normal"));
        assert_shows(&image, &lab.camera, &blocks, 0.004, |hit| {
            let slope = gradient(|point| BUMP * pattern(kind, point / size), hit.point).reject_from(hit.normal);
            0.5 + 0.5 * (hit.normal - slope).normalize()
        });
    }
}

#[test]
fn altitude_colours_level_ground_by_its_height_and_cliffs_alike() {
    const SIZE: f64 = 1.5;
    let (lab, blocks) = (&mut lab(), blocks());
    let material = format!("unlit: true, {}", material("Altitude", SIZE, 0.0));
    let image = lab.render(&mut scene_with(&material, &blocks.entities(r#"material: "it""#)));
    assert_shows(&image, &lab.camera, &blocks, 0.004, |hit| {
        let place = if hit.normal.y > 0.9 { hit.point.y / SIZE } else { 0.6 };
        ramp(place + 0.1 * TURBULENCE * noise(4.0 * hit.point / SIZE))
    });
}

#[test]
fn detail_that_is_finer_than_a_pixel_fades_to_the_mean() {
    let (lab, blocks) = (&mut lab(), blocks());
    for kind in ["Clouds", "Sines"] {
        let material = format!("unlit: true, {}", material(kind, 0.01, 0.0));
        let image = lab.render(&mut scene_with(&material, &blocks.entities(r#"material: "it""#)));
        assert_shows(&image, &lab.camera, &blocks, 0.004, |_| ramp(0.5));
    }
}

#[test]
fn the_pattern_stays_fixed_on_a_moving_mesh() {
    let mut scene = scene_with(
        &format!("unlit: true, {}", material("Clouds", 1.0, 0.0)),
        r#"(shape: Box(size: (1, 0.5, 0.7)), scale: 2, material: "it",
            motion: [Spin(axis: (0, 1, 0), period: 8), Sway(offset: (0.6, 0, 0), period: 4)])"#,
    );
    let lab = &mut lab();
    for (time, x, degrees) in [(0.0, 0.0, 0.0), (1.0, 0.6, 45.0)] {
        let (image, block) =
            (lab.render_at(&mut scene, time), Solids::default().cuboid(x * DVec3::X, [2.0, 1.0, 1.4], degrees));
        let back = DQuat::from_rotation_y(-f64::from(degrees).to_radians());
        assert_shows(&image, &lab.camera, &block, 0.004, |hit| {
            ramp(pattern("Clouds", back * (hit.point - x * DVec3::X)))
        });
    }
}

#[test]
fn the_pattern_stretches_with_a_skinned_mesh() {
    // A joint pulls the square's left edge, by a metre each second.
    let mut gltf = Gltf::default();
    let joints = [(); 2].map(|()| gltf.add("nodes", json!({})));
    let binds = gltf.floats(&[Mat4::IDENTITY.to_cols_array(); 2]);
    let skin = gltf.add("skins", json!({"joints": joints, "inverseBindMatrices": binds}));
    let weights = Gltf::SQUARE.map(|[x, ..]| [-x.min(0.0), x.max(0.0), 0.0, 0.0]);
    let square = json!({"attributes": {
        "POSITION": gltf.floats(&Gltf::SQUARE),
        "JOINTS_0": gltf.shorts(&[[0, 1, 0, 0]; 6]),
        "WEIGHTS_0": gltf.floats(&weights),
    }});
    gltf.show(square, json!({}), json!({"skin": skin}));
    gltf.clip((joints[0], "translation"), "LINEAR", &[0.0, 2.0], &[[0.0; 3], [-2.0, 0.0, 0.0]]);
    let (file, lab) = (gltf.save(), &mut Lab::new(Camera::front(3.0)));
    let model = format!(r#"(model: File({:?}), material: "it")"#, file.path());
    let mut scene = scene_with(&format!("unlit: true, {}", material("Clouds", 1.0, 0.0)), &model);
    for time in [0.0, 1.2] {
        lab.render_at(&mut scene, time).assert_matches(Tolerance::absolute(0.004), |pixel| {
            let point = lab.camera.on_plane(pixel, DVec3::Z)?;
            let rest = point.with_x(1.0 + (point.x - 1.0) * 2.0 / (2.0 + time));
            (rest.abs().max_element() < 0.98).then(|| ramp(pattern("Clouds", rest)))
        });
    }
}

#[test]
fn triplanar_maps_are_projected_along_each_axis_and_blend_without_a_seam() {
    const REPEAT: f64 = 1.5;
    let map = Map::new(32, |uv| {
        let [u, v] = (TAU * uv).to_array();
        DVec4::new(0.5 + 0.3 * u.sin(), 0.5 + 0.3 * v.sin(), 0.5 + 0.3 * (u + v).cos(), 1.0)
    });
    let solids = Solids::default().cuboid([-0.9, 0.0, 0.0], [1.0, 1.2, 1.0], 0.0).ball([0.8, 0.0, 0.0], 0.9);
    let material = format!("unlit: true, triplanar: true, color_map: {map}, repeat: {REPEAT}");
    let lab = &mut lab().in_full_detail();
    let image = lab.render(&mut scene_with(&material, &solids.entities(r#"material: "it""#)));
    assert_shows(&image, &lab.camera, &solids, 0.015, |hit| {
        let (p, weights) = (hit.point / REPEAT, hit.normal.abs().powf(8.0));
        let [x, y, z] = [dvec2(p.z, -p.y), p.xz(), dvec2(p.x, -p.y)].map(|uv| map.color(uv));
        (weights.x * x + weights.y * y + weights.z * z) / weights.element_sum()
    });
}
