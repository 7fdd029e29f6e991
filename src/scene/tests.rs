//! Scenes without a renderer: errors, actions, rays, cameras and limits.

mod actions;
mod materials;

use glam::{Vec2, Vec3, vec2, vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::file::Source;
use super::world::raycast;
use super::*;
use crate::asset::Aabb;
use crate::settings::{Exposure, ToneCurve};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn open(text: &str) -> Result<Scene> {
    let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
    std::fs::write(&file, text).unwrap();
    let mut scene = Scene::open(&file)?;
    scene.seek(0.0).map(|()| scene)
}

fn scene(fields: &str) -> Scene {
    open(&format!("Scene(version: 1, {fields})")).unwrap()
}

fn refusal(text: &str) -> String {
    open(text).err().expect("it was accepted").to_string()
}

/// Where each drawable is, in the order of spawning.
fn places(scene: &Scene) -> Vec<Vec3> {
    let mut query = scene.world.ecs.query::<(&Drawable, &WorldTransform)>();
    let mut found: Vec<_> = query.iter().map(|(drawable, at)| (drawable.slot, at.0.translation.into())).collect();
    found.sort_by_key(|(slot, _)| *slot);
    found.into_iter().map(|(_, place)| place).collect()
}

#[track_caller]
fn assert_close(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-4), "found {found}, expected {expected}");
}

/// Each mistake, the text at whose line and column it has to be reported, and what the message must say.
const MISTAKES: [(&str, &str, &[&str]); 10] = [
    ("entities: [(scale: 2 name: \"a\")]", "name", &["comma"]),
    ("entities: [(positon: (0, 0, 0))]", "positon", &["`positon`", "`position`"]),
    ("entities: [(shape: Spere(radius: 1))]", "Spere", &["`Spere`", "`Sphere`"]),
    ("materials: {\"gold\": ()}, entities: [(shape: Disc(radius: 1), material: \"glod\")]", "\"glod\"", &["`gold`"]),
    ("summary: \"é\", entities: [(model: Figure(Morph), clip: \"cub\")]", "\"cub\"", &["`cub`", "`cube`"]),
    ("entities: [(model: File(\"absent.glb\"))]", "\"absent.glb\"", &["absent.glb"]),
    ("settings: {\"tonmap\": \"agx\",\n\n\"aa\": \"off\"}", "\"tonmap\": \"agx\"", &["`tonmap`", "`tonemap`"]),
    ("settings: {\"supersample\": 9,\n\n\"aa\": \"off\"}", "\"supersample\": 9", &["`9`", "1 to 4"]),
    ("materials: {\"a\": (roughness: 1.5, metallic: 1)}", "1.5", &["`1.5`", "0 to 1"]),
    ("actions: [(on: [Key(\"Escape\")], do: Set({}))]", "\"Escape\"", &["`Escape`"]),
];

fn on_third_line(fields: &str) -> String {
    format!("Scene(\n    version: 1,\n{fields},\n)\n")
}

#[test]
fn an_error_gives_the_file_line_column_and_cause() {
    for (fields, culprit, words) in MISTAKES {
        let message = refusal(&on_third_line(fields));
        let (_, place) = message.split_once(".ron: line 3, column ").expect(&message);
        let column: usize = place.split(':').next().unwrap().parse().unwrap();
        // Anywhere on the culprit, or touching it.
        let before = fields[..fields.find(culprit).unwrap()].chars().count();
        assert!((before..=before + culprit.len() + 1).contains(&column), "{message}, but it starts at {}", before + 1);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_newer_version_is_refused_for_its_version_not_for_its_fields() {
    let message = refusal("Scene(fog: Thick(depth: 3), version: 3)");
    assert!(message.contains("`version: 3`") && !message.contains("fog"), "{message}");
    assert!(refusal("Scene(entities: [])").contains("version"));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let text = on_third_line("// A comment\nentities: [(position: (1, 2, 3), shape: Disc(radius: 1))]");
    assert_eq!(places(&open(&windows(&text)).unwrap()), [vec3(1.0, 2.0, 3.0)]);
    for text in MISTAKES.map(|(fields, ..)| on_third_line(fields)) {
        let [plain, awkward] = [refusal(&text), refusal(&windows(&text))];
        assert_eq!(plain.split_once(".ron").unwrap().1, awkward.split_once(".ron").unwrap().1);
    }
}

/// A floor at y = 1, seen from above.
fn playground() -> Scene {
    scene(
        r#"camera: (eye: (0, 5, 0), target: (0, 0, 0), fov: 90),
        entities: [(position: (0, 1, 0), shape: Plane(size: (6, 6)))],
        actions: [
            (on: [Key("T")], do: Set({"tonemap": "agx"})),
            (on: [Key("Space"), Time(at: 1, every: 2)], do: Cycle([{"exposure": 2}, {"exposure": 3}])),
            (on: [Click, Time(at: 4)], do: Spawn((position: (0, 0.5, 0), shape: Sphere(radius: 0.1)))),
        ]"#,
    )
}

fn exposure_at(scene: &mut Scene, time: f64) -> f32 {
    scene.seek(time).unwrap();
    let Exposure::Factor(factor) = scene.settings().exposure else { panic!("exposure is auto") };
    factor
}

#[test]
fn the_timeline_runs_its_actions_and_going_back_undoes_them() {
    let scene = &mut playground();
    for (time, exposure, drawables) in [(0.9, 1.0, 1), (1.0, 2.0, 1), (3.5, 3.0, 1), (9.0, 2.0, 2), (0.5, 1.0, 1)] {
        assert_eq!((exposure_at(scene, time), places(scene).len()), (exposure, drawables), "at {time} s");
    }
}

#[test]
fn keys_run_their_actions_but_the_callers_settings_win() {
    let scene = &mut playground();
    scene.press("t").unwrap();
    assert_eq!(scene.settings().tonemap, ToneCurve::Agx);
    for expected in [2.0, 3.0, 2.0] {
        scene.press("Space").unwrap();
        assert_eq!(exposure_at(scene, 0.0), expected);
    }
    scene.set("exposure", "7").unwrap();
    scene.press("Space").unwrap();
    assert_eq!(exposure_at(scene, 0.0), 7.0);
}

#[test]
fn a_click_spawns_at_the_surface_under_it() {
    let scene = &mut playground();
    // The floor is 4 m away, so the view reaches 4 m up and down and 8 m to each side.
    scene.click(vec2(0.9, 0.0), 2.0).unwrap();
    assert_eq!(places(scene).len(), 1, "that one misses the floor");
    scene.click(vec2(0.25, -0.5), 2.0).unwrap();
    assert_close(places(scene)[1], vec3(2.0, 1.5, -2.0));
}

#[test]
fn a_click_stamps_a_decal_on_the_resting_surface_and_passes_through_other_decals() {
    let scene = &mut scene(
        r#"camera: (eye: (0, 5, 0), target: (0, 0, 0), fov: 90),
        entities: [(position: (0, 1, 0), shape: Grid(size: (6, 6)), deform: Terrain(size: 6, height: 3, speed: 1))],
        actions: [(on: [Click], do: Stamp((decal: (1, 1, 1))))]"#,
    );
    for count in 1..=2 {
        scene.click(vec2(0.25, -0.5), 2.0).unwrap();
        assert_close(places(scene)[count], vec3(2.0, 1.0, -2.0));
    }
}

#[test]
fn a_scene_plays_itself_until_the_first_input() {
    let inputs: [fn(&mut Scene) -> Result<()>; 2] = [|it| it.press("T"), |it| it.click(Vec2::ZERO, 1.0)];
    for input in inputs {
        let scene = &mut playground();
        scene.press("Z").unwrap();
        assert_eq!(exposure_at(scene, 1.5), 2.0, "a key with no action does not count");
        input(scene).unwrap();
        let drawables = places(scene).len();
        assert_eq!((exposure_at(scene, 4.5), places(scene).len()), (2.0, drawables));
    }
}

#[test]
fn a_ray_meets_the_nearest_surface_where_it_is_now() {
    let mut scene = scene(
        "entities: [
            (position: (0, 0, -9), shape: Box(size: (4, 4, 2))),
            (position: (0, 0, -4), rotation: (0, 45, 0), scale: 2, shape: Box(size: (0.5, 0.5, 0.5))),
            (position: (5, 0, 0), stretch: (-3, 1, 1), shape: Sphere(radius: 1, segments: 256)),
            (position: (0, -5, 0), motion: [Sway(offset: (0, 2, 0), period: 8.8)], shape: Plane(size: (1, 1))),
            (position: (0, 0, 5), model: Figure(Morph)),
        ]",
    );
    // The plane has swung up by 2 m, and the morph is a sphere.
    scene.seek(2.2).unwrap();
    let cast = |origin, direction| {
        raycast::nearest_hit(&scene.world, scene.assets(), origin, direction)
            .map(|hit| hit.point.distance(origin) / Vec3::length(direction))
    };
    let cases = [
        (vec3(0.1, 0.0, 0.0), Vec3::NEG_Z, 4.1 - 0.5_f32.sqrt()),
        (vec3(1.5, 0.0, 0.0), Vec3::NEG_Z, 8.0),
        (vec3(0.0, 0.6, 0.0), Vec3::X, 5.0 - 3.0 * 0.8),
        (vec3(0.1, 0.0, 0.0), Vec3::NEG_Y, 3.0),
        (vec3(0.3, 0.0, 0.0), Vec3::Z, 5.0 - 0.4),
    ];
    for (origin, direction, expected) in cases {
        // Flat triangles lie up to 2 mm inside the spheres.
        let found = cast(origin, direction).unwrap();
        assert!((found - expected).abs() < 0.003, "from {origin}: {found}, expected {expected}");
    }
    assert_eq!(cast(vec3(0.0, 0.0, -9.0), Vec3::NEG_Z), None, "from inside, a box is not drawn");
    assert_eq!(cast(vec3(0.45, 0.45, 0.0), Vec3::Z), None, "inside the morph's box, outside its sphere");
}

#[test]
fn the_camera_follows_a_closed_catmull_rom_spline_through_its_stops() {
    let mut scene = scene(
        "camera: (eye: (4, 1, 0), target: (0, 0, 0), period: 8, path: [
            (eye: (0, 2, 4), target: (1, 0, 0)), (eye: (-4, 1, 0), target: (0, 0, 0)),
            (eye: (0, 3, -4), target: (0, 1, 0)),
        ])",
    );
    let eyes = [vec3(4.0, 1.0, 0.0), vec3(0.0, 2.0, 4.0), vec3(-4.0, 1.0, 0.0), vec3(0.0, 3.0, -4.0)];
    let targets = [Vec3::ZERO, Vec3::X, Vec3::ZERO, Vec3::Y];
    for second in 0..18 {
        scene.seek(second as f64).unwrap();
        // At a stop, and halfway to the next.
        let weights = if second % 2 == 0 { [0.0, 16.0, 0.0, 0.0] } else { [-1.0, 9.0, 9.0, -1.0] };
        let mix = |stops: [Vec3; 4]| (0..4).map(|n| stops[(second / 2 + n + 3) % 4] * weights[n] / 16.0).sum::<Vec3>();
        let camera = scene.camera(1.0);
        assert_close(camera.eye, mix(eyes));
        assert_close(camera.forward(), (mix(targets) - mix(eyes)).normalize());
    }
}

#[test]
fn a_fitted_camera_just_holds_the_scene_in_any_window() {
    let scene = scene("entities: [(position: (900, 5, -40), shape: Box(size: (6, 1, 2)))]");
    for aspect in [0.3, 1.0, 4.0] {
        let camera = scene.camera(aspect);
        let reach = |corner| camera.clip_from_relative(aspect).project_point3(corner - camera.eye).truncate().abs();
        let widest = scene.world.extents.all.corners().map(reach).into_iter().fold(Vec2::ZERO, Vec2::max);
        assert!((0.9..1.0).contains(&widest.max_element()), "{widest}");
        assert!(camera.forward().cmplt(Vec3::ZERO).all(), "it looks from +X +Y +Z");
    }
}

#[test]
fn a_model_takes_the_subjects_place_and_size() {
    let model = tempfile::NamedTempFile::with_suffix(".obj").unwrap();
    std::fs::write(&model, "v 100 200 300\nv 140 200 310\nv 100 220 300\nf 1 2 3\n").unwrap();
    let text =
        "Scene(version: 1, entities: [(subject: true, position: (5, 3, 0), scale: 2, shape: Box(size: (1, 2, 1)))])";
    let description =
        SceneDescription::from_source(&Source::new(Path::new("test.ron"), text), Some(model.path())).unwrap();
    // The longest side becomes the box's 4 m, and it stands on the middle of the box's floor.
    let Aabb { min, max } = World::new(&description).unwrap().extents.all;
    assert_close(min, vec3(3.0, 1.0, -0.5));
    assert_close(max, vec3(7.0, 3.0, 0.5));
    assert!(refusal("Scene(version: 1, entities: [(subject: true), (subject: true)])").contains("subject"));
}

#[test]
fn too_many_entities_are_refused_before_any_is_made() {
    let ring = "copies: Ring(count: 1500000, radius: 1)";
    let grid = |side: u32| format!("(copies: Grid(count: ({side}, {side}, {side}), step: (1, 1, 1)))");
    // The last two count past 64 bits.
    let nested = format!("({ring}, children: [({ring}, children: [({ring}, children: [({ring})])])])");
    for entity in [
        grid(115),
        format!("({ring}, children: [(), ()])"),
        format!("({ring}, children: [{}])", grid(1_500_000)),
        nested,
    ] {
        let message = refusal(&format!("Scene(version: 1, entities: [{entity}])"));
        assert!(message.contains("the limit is 1500000"), "{message}");
    }
    let mut later = scene(&format!("actions: [(on: [Time(at: 1)], do: Spawn({}))]", grid(115)));
    assert!(later.seek(1.0).unwrap_err().to_string().contains("the limit is 1500000"));
}

#[test]
fn too_many_lights_are_refused_with_the_limit() {
    for (range, count, limit) in [("", 4097, 4096), (", range: 1", 131_073, 131_072)] {
        let lights = format!("(light: Point(candela: 1{range}), copies: Ring(count: {count}, radius: 1))");
        let message = refusal(&format!("Scene(version: 1, entities: [{lights}])"));
        assert!(message.ends_with(&format!("the limit is {limit}")), "{message}");
    }
}

#[test]
fn too_many_emitters_are_refused_with_the_limit() {
    let message = refusal("Scene(version: 1, entities: [(emitter: (rate: 1), copies: Ring(count: 1025, radius: 1))])");
    assert!(message.ends_with("1025 emitters; the limit is 1024"), "{message}");
}

#[test]
fn a_key_whose_setting_fails_leaves_the_scene_running() {
    let mut scene = scene(r#"actions: [(on: [Key("V")], do: Set({"environment": "missing.hdr"}))]"#);
    assert!(scene.press("V").unwrap_err().to_string().contains("missing.hdr"));
    scene.seek(1.0).unwrap();
    assert_eq!(scene.settings().environment, EnvironmentSource::Sky);
}

/// The fixture in pieces, so that a mutation can replace a whole number or name.
fn tokens() -> Vec<String> {
    let text = std::fs::read_to_string(Path::new(FIXTURES).join("scene-v1.ron")).unwrap();
    // The robot and the map take too long to make for every case.
    let text = text.replace(r##"Robot(color: "#3070c0")"##, "Morph");
    let text = text.replace(r#""walk""#, r#""cube""#).replace(r#""run""#, r#""sphere""#);
    let text = text.replace("map: Cloister, ", "");
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let pieces = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    pieces.map(|piece| String::from_utf8_lossy(piece).into_owned()).collect()
}

/// What loads has to play, too.
fn play(text: &str) -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    for name in ["flat.png", "triangle.obj", "surface-v1.glsl", "deform-v1.glsl"] {
        std::fs::copy(Path::new(FIXTURES).join(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join("mutant.ron");
    std::fs::write(&path, text).unwrap();
    let mut scene = Scene::open(path)?;
    scene.seek(2.5)?;
    scene.press("Space")?;
    scene.click(Vec2::ZERO, 1.5)?;
    assert!(scene.camera(1.5).clip_from_relative(1.5).is_finite());
    assert!(places(&scene).iter().all(|place| place.is_finite()));
    Ok(())
}

#[test]
fn the_text_that_is_mutated_plays() {
    play(&tokens().concat()).unwrap();
}

const EXTREMES: &[&str] = &["0", "1", "-1", "3", "0.000001", "1e7", "-1e7", "1e39", "NaN"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn extreme_numbers_never_panic(edits in vec((any::<Index>(), select(EXTREMES)), 1..4)) {
        let mut tokens = tokens();
        let mut numbers: Vec<_> = tokens.iter_mut().filter(|token| token.parse::<f32>().is_ok()).collect();
        for (place, number) in edits {
            **place.get_mut(&mut numbers) = number.into();
        }
        let _ = play(&tokens.concat());
    }

    #[test]
    fn damaged_text_never_panics(
        place: Index,
        other: Index,
        insert in select(&["", "(", ")", "[", "\"", "\\", "/*", "é", "\0", "None"][..]),
        repeats in select(&[1, 2, 20_000][..]),
        kind in 0..3,
    ) {
        let mut tokens = tokens();
        let (place, other) = (place.index(tokens.len()), other.index(tokens.len()));
        match kind {
            0 => tokens.truncate(place),
            1 => tokens.swap(place, other),
            _ => tokens[place] = insert.repeat(repeats),
        }
        let _ = play(&tokens.concat());
    }
}
