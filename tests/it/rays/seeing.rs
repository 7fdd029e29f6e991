//! Rays see what raster draws. Unlit colours show that, and other tests hold raster to the CPU's answers.

use ashlight::Scene;
use glam::DVec3;

use super::{KINDS, traced};
use crate::process::Folder;
use crate::support::{Camera, Image, Lab, Tolerance, With, has_descriptor_indexing, open_plain};

const HOLES: &str = "void surface(inout Surface s) { if (fract(2.0 * s.position.x) < 0.4) discard; s.color.g = 0.1; }";
const LEAN: &str = "vec3 deform(Vertex v) { return vec3(0.5 * v.height * sin(v.time), 0.0, 0.0); }";

/// Each thing has a colour of its own, on black.
fn everything(camera: &str) -> Scene {
    let [leaves, checks] = match has_descriptor_indexing() {
        true => ["pattern: Lattice(resolution: 64), repeat: 3", "pattern: Checker(color: (1, 0, 1), other: (0, 0, 0))"],
        false => ["alpha: 0.7", "color: (1, 0, 1)"],
    };
    let folder = Folder::new();
    folder.write("holes.glsl", HOLES);
    folder.write("lean.glsl", LEAN);
    let text = format!(
        r#"Scene(version: 1, camera: (eye: (0, 2.5, 7), target: (0, 0.8, 0), {camera}),
        materials: {{
            "red": (unlit: true, color: (1, 0, 0)), "green": (unlit: true, color: (0, 1, 0)),
            "blue": (unlit: true, color: (0, 0, 1)), "veil": (unlit: true, color: (1, 1, 0), alpha: 0.5),
            "leaves": (unlit: true, {leaves}, cutoff: 0.5), "holes": (unlit: true, surface: ["holes.glsl"]),
            "lean": (unlit: true, color: (0, 1, 1), deform: ["lean.glsl"], reach: 1),
            "checks": (unlit: true, {checks}),
        }},
        entities: [
            (model: Figure(Robot()), clip: "run", material: "red", position: (-3, 0, 1), scale: 1.5),
            (model: Figure(Morph), material: "green", position: (-1.5, 0.5, 2), stretch: (-1, 1, 1)),
            (shape: Grid(size: (2, 2), segments: 16), material: "blue", position: (0.5, 0, 2),
                deform: Wobble(amplitude: 0.2, wavelength: 1.5, period: 3)),
            (material: "red", position: (3, 2.6, 0), cloth: (size: (1.5, 1.5), nodes: (8, 8), pins: [Column(0)])),
            (shape: Strip(size: (2, 2), segments: 1), material: "leaves", position: (-1, 0.6, -1)),
            (shape: Sphere(radius: 0.8), material: "holes", position: (1.2, 1.8, -1)),
            (shape: Strip(size: (0.5, 1.2)), material: "lean", position: (2.6, 0, 1.5)),
            (shape: Box(size: (1, 1, 1)), material: "veil", position: (-0.6, 0.6, 1),
                motion: [Spin(axis: (0, 1, 0), period: 9)]),
            (shape: Sphere(radius: 1.5), material: "checks", position: (-4, 1.8, -3)),
            // The camera sees through its back.
            (shape: Plane(size: (30, 30)), material: "green", position: (0, 0, 4), rotation: (-90, 0, 0)),
        ])"#
    );
    folder.write("it.ron", &text);
    open_plain(&folder.path("it.ron"))
}

fn lab() -> Lab {
    Lab::new(Camera::new(DVec3::Z, DVec3::ZERO).sized(96, 54)).in_full_detail()
}

#[track_caller]
fn assert_alike(found: &Image, expected: &Image) {
    // Both cover an edge with 16 samples, but other ones.
    let (wrong, shown) = (found.differences(expected, Tolerance::absolute(0.3)), expected.lit().count());
    assert!(shown > 500 && wrong <= 5, "{wrong} of {shown} pixels differ");
    assert!((found.sum() / expected.sum()).abs_diff_eq(DVec3::ONE, 0.02), "{}, not {}", found.sum(), expected.sum());
}

#[test]
fn skins_morphs_deformers_cloth_holes_and_snippets_are_where_raster_has_them_by_both_kinds_of_ray() {
    let (mut lab, mut scene) = (lab(), everything(""));
    for time in [0.4, 1.4] {
        let raster = lab.render_own_view(scene.with("renderer", "raster").with("supersample", 4), time);
        let [own, drivers] = KINDS.map(|kind| lab.render_own_view(traced(scene.with("rays", kind), 16, 0), time));
        assert_alike(&own, &raster);
        let apart = own.differences(&drivers, Tolerance::absolute(1e-3));
        assert!(apart * 1000 < 96 * 54, "{apart} pixels differ between the kinds");
    }
}

#[test]
fn an_orthographic_camera_its_far_plane_and_a_shake_are_rasters_too() {
    let mut lab = lab();
    let mut scene = everything("orthographic: (height: 5, depth: 7.6)");
    let raster = lab.render_own_view(scene.with("supersample", 4), 0.4);
    assert_alike(&lab.render_own_view(traced(&mut scene, 16, 0), 0.4), &raster);

    let mut scene = everything("");
    let raster = lab.render_own_view(scene.with("supersample", 2).with("shake.degrees", 12), 0.4);
    assert_alike(&lab.render_own_view(traced(&mut scene, 64, 0), 0.4), &raster);
}
