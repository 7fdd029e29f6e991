//! Scene files and settings do what they say, or say why not.

use glam::DVec3;

use crate::process::Folder;
use crate::support::{Camera, Lab, scene, scene_with};

fn write(fields: &str) -> Folder {
    let folder = Folder::new();
    folder.write("it.ron", &format!("Scene(version: 1, {fields})"));
    folder
}

fn refuses(fields: &str, words: &[&str]) {
    write(fields).refuses("it.ron --headless --size 8x8", 1, words);
}

#[test]
fn a_wrong_type_gets_its_field_its_value_and_a_right_example() {
    for (wrong, right) in [
        ("scale: (1, 2, 1)", "stretch: (1, 2, 1)"),
        ("rotation: 90", "rotation: (0, 90, 0)"),
        ("position: [1, 2, 3]", "position: (1, 2, 3)"),
        (r#"model: "fox.glb""#, r#"model: File("fox.glb")"#),
        ("shape: Disc(50)", "shape: Disc(radius: 50)"),
        (r#"shape: "Sphere""#, "shape: Sphere(radius: 1.5)"),
        (r#"model: File("C:\Users\fox.glb")"#, r#"model: File("C:/Users/fox.glb")"#),
        ("casts_shadow: 0", "casts_shadow: false"),
        ("casts_shadow: False", "casts_shadow: false"),
        ("scale: [1, 2, 1]", "stretch: (1, 2, 1)"),
        ("position: 1, 2, 3", "position: (1, 2, 3)"),
        ("model: Figure(Robot)", "model: Figure(Robot())"),
        ("scale = 2", "Expected comma"),
        ("material: gold", r#"material: "gold""#),
        ("light: 3", "light: Directional(lux: 1.5)"),
    ] {
        refuses(&format!("entities: [({wrong})]"), &[wrong, right]);
    }
    refuses(r#"materials: {"it": (surface: "lava.glsl")}"#, &[r#"surface: ["lava.glsl"]"#]);
    refuses(r#"entities: [(model: File("art\new.glb"))]"#, &["line 1", "backslash"]);
    refuses(r#"settings: {"environment": "sky\night.hdr"}"#, &["line 1", "backslash"]);
    refuses("gravity: (0, -9.81, 0)", &["gravity: 9.81"]);
    refuses("actions: [(on: [Time(3)], do: Set({}))]", &["on: [Time(at: 3)]"]);
    refuses("actions: [(on: [Click], do: Spawn(scale: 2))]", &["do: Spawn((scale: 2))"]);
}

/// The parser names the fields, so none is forgotten.
#[test]
fn every_field_of_the_fixture_has_an_example() {
    let fixture = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/scene-v1.ron")).unwrap();
    let (folder, mut tried) = (Folder::new(), std::collections::BTreeSet::new());
    for (colon, _) in fixture.match_indices(": ") {
        let (before, after) = fixture.split_at(colon + 2);
        let key = before[..colon].rsplit(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
        if key.is_empty() || before.lines().last().unwrap().contains("//") || !tried.insert(key) {
            continue;
        }
        // No field takes a character.
        folder.write("it.ron", &format!("{before}'?', {key}: {after}"));
        let error = ashlight::Scene::open(folder.path("it.ron")).err().unwrap().to_string();
        assert!(error.contains(&format!("`{key}: '?'`")) && error.contains("write it like"), "{error}");
    }
    assert!(tried.len() > 100);
}

#[test]
fn a_contradiction_is_named_and_a_repetition_is_not() {
    let uses = r#"entities: [(shape: Sphere(radius: 1), material: "a")]"#;
    refuses(&format!("materials: {{\"a\": (),\n\"a\": (metallic: 1)}}, {uses}"), &["line 2", "`a`", "line 1"]);
    refuses(r#"settings: {"exposure": 1, "exposure": 2}"#, &["`exposure`", "twice"]);
    refuses("entities: [(light: Spot(candela: 1, cone: (30, 20)))]", &["`cone: (20, 30)`"]);
    refuses("entities: [(position: (0, 1, 0), look_at: (0, 1.0, 0), light: Directional(lux: 1))]", &["`look_at"]);
    scene(&format!(r#"settings: {{"exposure": 2, "exposure": 2.0}}, materials: {{"a": (), "a": ( )}}, {uses}"#));
}

#[test]
fn a_colour_in_bytes_is_srgb() {
    let shown = |color: &str| {
        let ball =
            &mut scene_with(&format!("color: {color}, unlit: true"), r#"(shape: Sphere(radius: 1), material: "it")"#);
        Lab::new(Camera::front(3.0)).render(ball).middle()
    };
    assert_eq!(shown("(200, 30, 30)"), shown(r##""#c81e1e""##));
}

#[test]
fn a_cue_has_fired_at_the_time_that_is_written() {
    let lab = &mut Lab::new(Camera::new([0.0, 0.0, 3.0], DVec3::ZERO).sized(8, 8));
    let mut spawned = |trigger: &str, time: f64| {
        lab.render_at(
            &mut scene(&format!("actions: [(on: [{trigger}], do: Spawn((shape: Sphere(radius: 1))))]")),
            time,
        );
        lab.stats().instances
    };
    for time in [0.1, 0.2, 0.3, 0.7, 1.1] {
        assert_eq!([time - 1e-6, time].map(|now| spawned(&format!("Time(at: {time})"), now)), [0, 1]);
    }
    assert_eq!([0.3, 5.0].map(|now| spawned("Time(at: 0, every: 0.1, until: 1)", now)), [4, 11]);
}

#[test]
fn spent_bursts_make_room_for_more() {
    let burst = "(emitter: (bursts: (count: 10), lifetime: (0.5, 0.5)))";
    let sparks = &mut scene(&format!("actions: [(on: [Time(at: 0, every: 0.05)], do: Spawn({burst}))]"));
    let lab = &mut Lab::new(Camera::front(3.0).sized(8, 8));
    let [early, late] = [2.01, 600.01].map(|time| {
        lab.render_at(sparks, time);
        (
            lab.stats().particles_alive,
            lab.renderer.buffer_names().iter().filter(|it| it.starts_with("particles.")).count(),
        )
    });
    assert_eq!((early.0, late), (100, early));
}

#[test]
fn a_scene_too_large_is_refused_by_the_entity_that_makes_it_so() {
    let crowd =
        r#"entities: [(name: "crowd", model: Figure(Robot()), copies: Grid(count: (100, 1, 100), step: (1, 1, 1)))]"#;
    refuses(crowd, &["`crowd`", "vertices", "the limit is"]);
    let hills =
        String::from_iter((0..250).map(|it| format!("(shape: Terrain(size: (9, 1, 9), seed: {it}, segments: 512)),")));
    refuses(&format!("entities: [{hills}]"), &["number 61", "the limit is 16000000"]);
    let many = |item: fn(u32) -> String| String::from_iter((0..2000).map(item));
    let covered = |_| "(shape: Terrain(size: (9, 1, 9), segments: 512), children: [(copies: Cover(count: 1))]),".into();
    refuses(&format!("entities: [{}]", many(covered)), &["the limit is 16000000"]);
    let robot = |it| format!("(model: Figure(Robot(color: \"#{it:06}\"))),");
    refuses(&format!("entities: [{}]", many(robot)), &["the limit is 16000000"]);
    let pattern = |it| format!("\"{it:04}\": (pattern: Checker(color: \"#{it:06}\", resolution: 2048)),");
    refuses(&format!("materials: {{{}}}", many(pattern)), &["`0032`", "texels"]);
    let nested = |depth: usize| format!("entities: [{}(){}]", "(children: [".repeat(depth), "])".repeat(depth));
    scene(&nested(64));
    [65, 100_000].iter().for_each(|&depth| refuses(&nested(depth), &["64 levels"]));
}

#[test]
fn a_setting_that_cannot_apply_and_a_blank_picture_get_a_hint() {
    let said = |fields: &str, flags: &str| write(fields).warnings(&format!("it.ron --size 16x9 -o it.png {flags}"));
    let ball = |lux: f64| format!("entities: [(shape: Sphere(radius: 1)), (light: Directional(lux: {lux}))]");
    assert!(
        said(&ball(3.0), "--set dof.aperture=1").contains("`dof.aperture` does nothing without `dof.enabled=true`")
    );
    assert!(said(r#"settings: {"exposure.compensation": 1}"#, "").contains("`exposure=auto`"));
    assert!(said(r#"actions: [(on: [Click], do: Set({"dof.aperture": 1}))]"#, "").contains("`dof.enabled=true`"));
    assert!(said("actions: [(on: [Time(at: 2, every: 1, until: 1)], do: Set({}))]", "").contains("ends before"));
    assert!(said("entities: [(light: Point(color: (255, 200, 150), candela: 1))]", "").contains("#ffc896"));
    assert_eq!(said(&ball(3.0), "--set dof.aperture=1 --set dof.enabled=true"), "");
    assert!(said(&ball(1e5), "").contains("exposure=auto") && said(&ball(1e-5), "--plain").contains("exposure=auto"));
    assert_eq!(said(&ball(1e5), "--set exposure=auto"), "");
}

#[test]
fn a_png_of_normals_holds_the_documented_formula() {
    let picture = write("entities: [(shape: Plane(size: (9, 9)))]").render("it.ron --size 16x16 --set view=normal");
    let [x, y, z] = picture[(8, 8)].0;
    assert!(x.abs_diff(128) <= 1 && y == 255 && z.abs_diff(128) <= 1, "{x} {y} {z}");
}
