//! What is refused, with which status and which words.

use crate::process::{ASHLIGHT, Folder, fail};

const FAILED: i32 = 1;
const WRONG_USAGE: i32 = 2;

#[test]
fn a_bad_value_is_quoted_with_its_flag() {
    let folder = Folder::new();
    let cases = [
        ("--size", &["0x10", "100", "99999x1", "axb"][..]),
        ("--time", &["-1", "nan", "1e9"]),
        ("--frames", &["0", "1.5"]),
        ("--fps", &["0", "inf"]),
        ("--warmup", &["some"]),
        ("--camera", &["1,2,3", "1,2,3,1,2,3", "0,0,5,0,0,0,180", "nan,0,5,0,0,0"]),
        ("--set", &["exposure", "exposure=bright", "supersample=5", "shadows.cascades=0"]),
        ("--set", &["height.steps=0", "height.mode=deep", "camera.fade=-1", "probe.size=4096"]),
        ("--set", &["clouds.coverage=1.5", "clouds.height=100", "clouds.wind=-1"]),
        ("--dump", &["hdr"]),
    ];
    for (flag, values) in cases {
        for value in values {
            folder.refuses(&format!("--headless {flag} {value}"), WRONG_USAGE, &[flag, &format!("'{value}'")]);
        }
    }
}

#[test]
fn a_wrong_name_is_answered_with_the_nearest_right_one() {
    let folder = Folder::new();
    for (args, words) in [
        ("--scene deffered", ["`deffered`", "`deferred`"]),
        ("export --scene deffered --output out.ron", ["`deffered`", "`deferred`"]),
        ("--set shadow.size=512", ["`shadow.size`", "`shadows.size`"]),
        ("--set tonemap=agz", ["`agz`", "`agx`"]),
        ("--ouptut out.png", ["--ouptut", "--output"]),
        ("still.ron --headless --size 8x8 --dump gbuffer.albido=out.exr", ["`gbuffer.albido`", "`gbuffer.albedo`"]),
    ] {
        folder.refuses(args, WRONG_USAGE, &words);
    }
    assert_eq!(folder.new_files(), [""; 0]);
}

#[test]
fn flags_that_make_no_sense_together_are_wrong_usage() {
    let folder = Folder::new();
    for (args, word) in [
        ("--list --list-settings", "--list-settings"),
        ("bench --all --scene deferred", "--all"),
        ("--scene deferred still.ron", "still.ron"),
        ("export --scene deferred", "--output"),
        ("export --scene deferred --output out.png", "out.png"),
        ("still.ron --output out.gif", "out.gif"),
        ("still.ron --headless --time 86400 --frames 100", "100"),
        ("still.ron --headless --size 9000x1 --set supersample=2", "9000x1"),
    ] {
        folder.refuses(args, WRONG_USAGE, &[word]);
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("cut.glb", "glTF");
    folder.write("notes.txt", "no model");
    for (args, name) in [
        ("absent.glb", "absent.glb"),
        ("absent.ron", "absent.ron"),
        ("cut.glb", "cut.glb"),
        ("notes.txt", "notes.txt"),
        ("--scene deferred cut.glb", "cut.glb"),
        ("still.ron --set environment=absent.hdr", "absent.hdr"),
    ] {
        folder.refuses(&format!("{args} --output out.png --stats out.json"), FAILED, &[name]);
    }
    assert_eq!(folder.new_files(), ["cut.glb", "notes.txt"]);
}

#[test]
fn an_error_in_a_scene_file_gives_its_line_and_column() {
    let folder = Folder::new();
    folder.write("typo.ron", "Scene(\n  version: 1,\n  entities: [(postion: (0, 0, 0))],\n)");
    folder.refuses("typo.ron --headless", FAILED, &["typo.ron", "line 3, column 15", "`postion`", "`position`"]);
}

/// A scene whose second line holds the material "it", and whose third holds an entity.
fn refuses_scene(material: &str, entity: &str, words: &[&str]) {
    let folder = Folder::new();
    let text = format!("Scene(version: 1,\nmaterials: {{\"it\": ({material})}},\nentities: [({entity})])");
    folder.write("bad.ron", &text);
    folder.refuses("bad.ron --headless", FAILED, &[&["bad.ron"], words].concat());
}

#[test]
fn a_materials_parameter_out_of_range_is_named_with_its_range() {
    for (material, words) in [
        ("phong: (shininess: 0.5)", ["shininess", "`0.5`", "1 to 10000"]),
        ("height: (depth: 0)", ["depth", "`0`", "0.000001 to"]),
        ("height: (depth: 1, mode: Releif)", ["`Releif`", "`Relief`", "`Parallax`"]),
        ("solid: (octaves: 9)", ["octaves", "`9`", "1 to 8"]),
        ("solid: (size: -1)", ["size", "`-1`", "0.000001 to"]),
        ("solid: (colors: [(1, 1, 1)])", ["`colors`", "1 ", "2 to 6"]),
        ("glass: (rainbow: 1.5)", ["rainbow", "`1.5`", "0 to 1"]),
        ("film: (thickness: (100, 2500))", ["thickness", "`2500`", "0 to 2000"]),
    ] {
        refuses_scene(material, "", &[&["line 2"], &words[..]].concat());
    }
}

#[test]
fn an_entitys_parameter_out_of_range_is_named_with_its_range() {
    for (entity, words) in [
        ("deform: Wobble(amplitude: 1, wavelength: 1, period: 0)", ["period", "`0`", "0.000001 to"]),
        ("deform: Sway(offset: (1, 0, 0), length: 0, period: 1, wavelength: 1)", ["length", "`0`", "0.000001 to"]),
        ("deform: Flutter(amplitude: -1, length: 1, wavelength: 1, speed: 1)", ["amplitude", "`-1`", "0 to"]),
        ("deform: Terrain(size: 1, height: 1, speed: 1, resolution: 1)", ["resolution", "`1`", "2 to 2048"]),
        ("deform: Waves(amplitude: 1, wavelength: 9, count: 33)", ["count", "`33`", "1 to 32"]),
        ("deform: Waves(amplitude: 1, wavelength: 9, steepness: 2)", ["steepness", "`2`", "0 to 1"]),
        ("decal: (1, 0, 1)", ["decal", "`0`", "0.000001 to"]),
        ("thin: 0", ["thin", "`0`", "0.000001 to"]),
        ("water: (size: (1, 0, 1))", ["size", "`0`", "0.000001 to"]),
        ("water: (size: (1, 1, 1), caustics: 1.5)", ["caustics", "`1.5`", "0 to 1"]),
        ("water: (size: (1, 1, 1), blur: 5)", ["blur", "`5`", "0 to 4"]),
        ("copies: Cover(count: 0)", ["count", "`0`", "1 to"]),
    ] {
        refuses_scene("", entity, &[&["line 3"], &words[..]].concat());
    }
}

#[test]
fn fields_that_clash_are_named() {
    for (material, words) in [
        ("phong: (), glass: ()", ["`it`", "`phong`", "`glass`"]),
        ("glass: (), film: ()", ["`it`", "`glass`", "`film`"]),
        ("dither: true, cutoff: 0.5", ["`it`", "`dither`", "`cutoff`"]),
        ("pattern: Bricks(resolution: 16), triplanar: true, height: (depth: 1)", ["`it`", "`triplanar`", "`height`"]),
        ("height: (depth: 1)", ["`it`", "`height`", "`map`"]),
    ] {
        refuses_scene(material, "", &words);
    }
    for (entity, words) in [
        ("decal: (1, 1, 1), shape: Sphere(radius: 1)", ["`decal`", "`shape`"]),
        ("decal: (1, 1, 1), deform: Waves(amplitude: 1, wavelength: 9)", ["`decal`", "`deform`"]),
        ("copies: Cover(count: 5)", ["`Cover`", "parent"]),
        ("shape: Strip(size: (1, 1)), children: [(copies: Cover(count: 5))]", ["`Cover`", "faces up"]),
    ] {
        refuses_scene("", entity, &words);
    }
}

#[test]
fn a_target_that_cannot_be_written_is_refused_before_the_scene_loads() {
    let folder = Folder::new();
    for flag in ["--output ", "--stats ", "--capture ", "--dump hdr="] {
        folder.refuses(&format!("absent.glb {flag}nowhere/out.exr"), FAILED, &["nowhere/out.exr"]);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("kept.ron", "as it was");
    // With a file size limit of 0, and its signal ignored, every write fails as it would on a full disk.
    let mut limited = folder.command("sh", "-c");
    limited.args(["trap '' XFSZ; ulimit -f 0; exec \"$0\" export --scene deferred --output kept.ron", ASHLIGHT]);
    fail(&mut limited, FAILED, &["kept.ron"]);
    assert_eq!(folder.read("kept.ron"), "as it was");
    assert_eq!(folder.new_files(), ["kept.ron"]);
}

#[test]
fn validation_without_the_layer_fails() {
    let folder = Folder::new();
    let mut command = folder.command(ASHLIGHT, "still.ron --size 8x8 --validate --output out.png");
    fail(command.env("VK_LAYER_PATH", folder.path("")), FAILED, &["VK_LAYER_KHRONOS_validation", "install"]);
    assert_eq!(folder.new_files(), [""; 0]);
}

#[test]
fn a_missing_driver_is_explained() {
    let folder = Folder::new();
    // Loaders before 1.3.207 know only the second name.
    let no_driver = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|variable| (variable, folder.path("absent.json")));
    for args in ["still.ron --headless", "--list-devices"] {
        fail(folder.command(ASHLIGHT, args).envs(no_driver.clone()), FAILED, &["driver", "install"]);
    }
}

#[test]
fn a_wrong_device_is_answered_with_those_there_are() {
    Folder::new().refuses("still.ron --headless --device abacus", FAILED, &["`abacus`", "0: "]);
}

#[test]
fn a_capture_outside_renderdoc_says_how_to_start() {
    Folder::new().refuses("still.ron --capture out.rdc", FAILED, &["renderdoccmd capture"]);
}
