//! A user's own screen effects.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::process::{Folder, column};
use crate::support::{Camera, FRAME, Lab, Tolerance, With, open_plain, sun};

const HAZE: &str =
    "uniform float gain = 0.1;\nvec3 effect(Pixel p) { return scene_color(p.uv) * exp(-gain * scene_depth(p.uv)); }";

fn lab() -> Lab {
    Lab::new(Camera::new([0.0, 3.0, 4.0], DVec3::ZERO).sized(96, 54))
}

/// A floor whose radiance is 1. The effects are `0.glsl`, `1.glsl` and so on.
fn write(effects: &[&str]) -> Folder {
    let folder = Folder::new();
    effects.iter().enumerate().for_each(|(index, glsl)| folder.write(&format!("{index}.glsl"), glsl));
    let names = Vec::from_iter((0..effects.len()).map(|index| format!("{index}.glsl")));
    let floor = r#"(name: "floor", shape: Plane(size: (200, 200)), material: "it")"#;
    let rest = format!(r#"materials: {{"it": (specular: 0)}}, entities: [{floor}, {}]"#, sun(DVec3::Y, PI));
    folder.write("it.ron", &format!("Scene(version: 2, effects: {names:?}, {rest})"));
    folder
}

fn open(effects: &[&str]) -> Scene {
    open_plain(&write(effects).path("it.ron"))
}

#[test]
fn an_effect_reads_light_and_metres_however_they_are_drawn_and_follows_its_setting() {
    let (mut lab, mut scene) = (lab(), open(&[HAZE]));
    let camera = lab.camera;
    let hazy = |gain: f64| {
        move |pixel| {
            let depth = (camera.on_plane(pixel, DVec3::Y)? - camera.eye).dot(camera.forward());
            Some(DVec3::splat((-gain * depth).exp()))
        }
    };
    lab.render(&mut scene).assert_matches(Tolerance::relative(0.005), hazy(0.1));
    assert!(lab.has_run("0.glsl"));
    lab.render(scene.with("user.gain", 0.3)).assert_matches(Tolerance::relative(0.005), hazy(0.3));
    lab.render(scene.with("aa", "taa").with("render.scale", 0.5)).assert_matches(Tolerance::relative(0.005), hazy(0.3));
}

#[test]
fn effects_are_chained_in_their_order_each_with_its_own_default() {
    let add = "uniform vec3 k = vec3(1, 2, 3);\nvec3 effect(Pixel p) { return scene_color(p.uv) + k * p.uv.x; }";
    let mirror = "uniform float k = 0.5; uniform bool on = true;
        vec3 effect(Pixel p) { return k * scene_color(on ? vec2(1.0 - p.uv.x, p.uv.y) : p.uv); }";
    let (mut lab, mut scene) = (lab(), open(&[add, mirror]));
    let across = |pixel: glam::UVec2| (f64::from(pixel.x) + 0.5) / 96.0;
    let tolerance = Tolerance::relative(0.005);
    lab.render(&mut scene)
        .assert_matches(tolerance, |it| Some(0.5 * (1.0 + dvec3(1.0, 2.0, 3.0) * (1.0 - across(it)))));
    lab.render(scene.with("user.k", 2).with("user.on", false))
        .assert_matches(tolerance, |it| Some(DVec3::splat(2.0 + 4.0 * across(it))));
}

#[test]
fn normals_are_the_worlds_and_motion_is_in_pixels() {
    let glsl = "vec3 effect(Pixel p) { return vec3(scene_normal(p.uv).y, scene_motion(p.uv).x, p.time * p.size.x); }";
    let (mut lab, mut scene, step) = (lab(), open(&[glsl]), dvec3(0.2, 0.0, 0.0));
    let (camera, floor) = (lab.camera, scene.find("floor").unwrap());
    for frame in 0..3 {
        scene.set_transform(floor, ashlight::Transform::at((step * f64::from(frame + 1)).as_vec3().into())).unwrap();
        let image = lab.render_at(&mut scene, f64::from(frame) * FRAME);
        if frame == 2 {
            image.assert_matches(Tolerance::relative(0.01), |pixel| {
                let point = camera.on_plane(pixel, DVec3::Y)?;
                Some(dvec3(1.0, (camera.project(point) - camera.project(point - step)).x, 2.0 * FRAME * 96.0))
            });
        }
    }
}

#[test]
fn what_an_effect_returns_is_after_exposure_and_never_nan() {
    let glsl = "uniform float zero = 0;\nvec3 effect(Pixel p) { return vec3(0.25, zero / zero, -1.0); }";
    let (mut lab, mut scene) = (lab(), open(&[glsl]));
    for exposure in ["8", "auto"] {
        lab.render(scene.with("exposure", exposure))
            .assert_matches(Tolerance::HALF_FLOAT, |_| Some(dvec3(0.25, 0.0, 0.0)));
    }
}

#[test]
fn mistakes_name_the_users_file_and_line() {
    let (folder, body) = (write(&[HAZE]), "vec3 effect(Pixel p) { return vec3(0); }");
    for (glsl, words) in [
        ("uniform float a =\n1;\nvec3 effect(Pixel p) {\n return b; }".into(), &["bad.glsl:4:", "'b'"][..]),
        (format!("\nuniform vec2 a;\n{body}"), &["bad.glsl:2:", "`uniform vec2 a = vec2(1, 1);`"]),
        (format!("uniform sampler2D a;\n{body}"), &["bad.glsl:1:", "`float`"]),
        ("void main() {}".into(), &["bad.glsl", "`vec3 effect(Pixel p)`"]),
        ("\nvec4 effect(Pixel p) { return vec4(0); }".into(), &["bad.glsl:2:", "`vec3 effect(Pixel p)`"]),
        (String::from_iter((0..17).map(|it| format!("uniform vec4 a{it} = vec4(0);"))) + body, &["68 numbers", "64"]),
    ] {
        folder.write("bad.glsl", &glsl);
        folder.refuses("still.ron --effect bad.glsl -o out.png", 1, words);
    }
    folder.refuses("it.ron --set user.gian=1 -o out.png", 2, &["`user.gian`", "`user.gain`"]);
    folder.refuses("it.ron --set user.gain=1,2 -o out.png", 2, &["`user.gain`", "`float`"]);
    assert!(!folder.path("out.png").exists());
}

#[test]
fn an_effect_from_the_command_line_is_timed_varied_exported_and_packed() {
    let (folder, run) = (write(&[HAZE]), "still.ron --size 48x27 --effect 0.glsl");
    let hazy = folder.render(&format!("{run} --set user.gain=0.2"));
    assert!(hazy != folder.render(run));
    assert!(
        column(&folder.json(&format!("bench {run} --frames 1 --warmup 0 --json"))["passes"], "name")
            .contains(&"0.glsl".into())
    );
    let compared =
        folder.json(&format!("compare {run} --frames 1 --warmup 0 --vary user.gain=0,0.05,0.5 -o page --json"));
    let [none, little, much] = [0, 1, 2].map(|row| compared["results"][row]["flip"]["mean"].as_f64().unwrap());
    assert!(none == 0.0 && little > 0.0 && much > 2.0 * little, "{none} {little} {much}");

    assert!(folder.run("--list-settings --effect 0.glsl").contains("\nuser.gain=0.1\n"));

    std::fs::create_dir(folder.path("kept")).unwrap();
    folder.run(&format!("export {run} --set user.gain=0.2 -o kept/it.ron"));
    folder.run("pack kept/it.ron --root . -o it.ashpack");
    assert!(folder.render("kept/it.ron --size 48x27") == hazy);
    std::fs::remove_file(folder.path("0.glsl")).unwrap();
    assert!(folder.render("it.ashpack --size 48x27") == hazy);
}

#[test]
fn a_stored_effect_still_runs() {
    let mut scene = open(&[include_str!("../../fixtures/effect-v1.glsl")]);
    lab().render(&mut scene).assert_matches(Tolerance::absolute(2e-3), |_| Some(dvec3(0.25, 1.0, 0.0)));
}

#[test]
fn each_example_changes_the_picture() {
    let mut lab = lab();
    let mut render = |effect: Option<&str>| {
        let mut scene = open_plain(&Folder::new().path("still.ron"));
        effect.iter().for_each(|name| scene.add_effect(format!("examples/effects/{name}.glsl")).unwrap());
        lab.render(&mut scene)
    };
    let bare = render(None);
    for name in ["outline", "halftone", "scanner"] {
        assert!(render(Some(name)).differences(&bare, Tolerance::ALBEDO) > 100, "{name}");
    }
}
