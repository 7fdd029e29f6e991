//! Finding maps and their pictures, and what the program says about bad ones.

use std::fs;

use image::Rgb;

use super::level::{archive, solid};
use super::*;
use crate::process::{ASHLIGHT, Folder};

const OPTIONS: &str = "--plain --size 16x16 --output out.png";
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// The colour in the middle of the picture, and the warnings.
fn shown(folder: &Folder, args: &str) -> ([u8; 4], Vec<String>) {
    let output = folder.command(ASHLIGHT, &format!("{args} {OPTIONS}")).output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr).lines().map(String::from).collect();
    assert!(output.status.success(), "{warnings:?}");
    let Rgb([red, green, blue]) = folder.picture("out.png")[(5, 5)];
    ([red, green, blue, 255], warnings)
}

fn write_archive(folder: &Folder, name: &str, files: &[(String, Vec<u8>)]) {
    fs::write(folder.path(name), archive(files)).unwrap();
}

#[test]
fn later_archives_and_loose_files_win_whatever_the_case_and_extension() {
    let (folder, level) = (Folder::new(), Level::showing(r"{ MAP Textures\Wall.TGA }"));
    write_archive(&folder, "pak0.pk3", &level.with_color("textures/wall", RED).all_files());
    assert_eq!(shown(&folder, "pak0.pk3"), (RED, vec![]));
    write_archive(&folder, "Pak1.PK3", &[("TEXTURES/wall.png".into(), solid(GREEN))]);
    assert_eq!(shown(&folder, ". --map IT"), (GREEN, vec![]));
    assert_eq!(shown(&folder, "pak0.pk3").0, RED, "an archive that is named wins over its neighbours");

    // A lone map finds the game's files around it.
    fs::create_dir(folder.path("maps")).unwrap();
    fs::write(folder.path("maps/mine.bsp"), Level::showing("").bsp()).unwrap();
    assert_eq!(shown(&folder, "maps/mine.bsp"), (GREEN, vec![]));
    fs::create_dir(folder.path("Textures")).unwrap();
    fs::write(folder.path("Textures/WALL.png"), solid(RED)).unwrap();
    assert_eq!(shown(&folder, ". --map mine"), (RED, vec![]));

    folder.refuses(". --headless", 2, &["2 maps", "--map", "it  mine"]);
    folder.refuses(". --headless --map nime", 2, &["`nime`", "`mine`"]);
    folder.refuses("still.ron --headless --map mine", 2, &["--map mine", ".pk3"]);
    folder.refuses("Pak1.PK3 --headless", 1, &["Pak1.PK3", "no Quake 3 map"]);
    folder.refuses(". --headless --set quake3.eye=1,2,3", 2, &["`1,2,3`", "X,Y,Z,YAW"]);
}

#[test]
fn a_missing_texture_or_a_bad_shader_is_one_warning_and_a_stand_in() {
    let cases = [
        ("{ map gone.tga } { map gone.tga; blendFunc blend }", "`gone`"),
        ("{ map broken }", "`broken`"),
        ("{ map ../outside.png }", "`../outside`"),
        ("{ map a; glitter 3 }", "line 4: unknown keyword `glitter`"),
        ("{ map a", "closing brace"),
        ("{ map a { map b } }", "inside another"),
    ];
    for (body, words) in cases {
        let folder = Folder::new();
        fs::write(folder.path("outside.png"), solid(RED)).unwrap();
        let mut level = Level::showing(body).with_file("broken.tga", vec![7; 30]);
        level.faces.push(Face { color: [255; 4], lightmap: 0, ..Face::wall("it", 50.0) });
        Level { lightmaps: vec![[64; 3]], ..level }.write(&folder.path("game"));
        let (color, warnings) = shown(&folder, "game");
        assert!(warnings.len() == 1 && warnings[0].contains(words), "{body}: {warnings:?}");
        assert_eq!(color, [112, 112, 112, 255]);
    }
}

#[test]
fn unbalanced_braces_lose_no_other_shader() {
    for bad in ["a/bad\n{\n{\nmap a\n}\n", "a/bad\n{\nmap a\n}\n}\n", "a/bad\n{\n{\n{\n", "/* { */ // {\n}"] {
        let (folder, script) = (Folder::new(), format!("{bad}\nA/Good\r\n{{\r\n{{map green}}\r\n}}"));
        Level::new(&script, [Face::wall("a/good", 100.0)]).with_color("green", GREEN).write(&folder.path("game"));
        assert_eq!(shown(&folder, "game"), (GREEN, vec![]), "{bad}");
    }
}

#[test]
fn a_damaged_map_is_refused_with_the_place_and_the_value() {
    let sound = Level { lightmaps: vec![[0; 3]], ..Level::showing("") }.bsp();
    let in_lump =
        |lump: usize, word: usize| bytemuck::pod_read_unaligned::<u32>(&sound[8 + 8 * lump..][..4]) as usize + 4 * word;
    let cases = [
        (0, i32::from_le_bytes(*b"VBSP"), "`VBSP`"),
        (4, 38, "version `38`"),
        (8 + 8 * 13 + 4, i32::MAX, "lump Faces: the bytes"),
        (8 + 8 * 10 + 4, 45, "lump Vertices: `45` bytes"),
        (in_lump(3, 1), 0, "node 0: its child `0`"),
        (in_lump(3, 2), -9, "node 0: there is no leaf `8`"),
        (in_lump(4, 0), 2, "leaf 0: there is no cluster `2`"),
        (in_lump(10, 0), f32::NAN.to_bits() as i32, "vertex 0: `[NaN"),
        (in_lump(11, 2), 4, "face 0: there is no vertex `4`"),
        (in_lump(13, 2), 2, "face 0: `0x0` is not the size of a patch"),
        (in_lump(13, 7), 1, "face 0: there is no lightmap `1`"),
        (in_lump(16, 0), 2_000_000_000, "lump Visibility: `2000000000` sets"),
        (in_lump(0, 0), i32::from_le_bytes(*b"ab  "), "lump Entities: line 1: `ab`"),
    ];
    let folder = Folder::new();
    for (offset, value, words) in cases {
        let mut bytes = sound.clone();
        bytes[offset..][..4].copy_from_slice(&value.to_le_bytes());
        fs::write(folder.path("bad.bsp"), bytes).unwrap();
        folder.refuses("bad.bsp --headless", 1, &["bad.bsp", words]);
    }
    fs::write(folder.path("bad.bsp"), &sound[..100]).unwrap();
    folder.refuses("bad.bsp --headless", 1, &["too short"]);
}

#[test]
fn an_archive_that_unpacks_past_the_limit_or_its_word_is_refused() {
    let folder = Folder::new();
    let sound = archive(&Level::showing("{ map huge.tga }").with_file("huge.tga", vec![0; 1 << 20]).all_files());
    // The last file's unpacked size, in the central directory.
    let size = sound.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (declared, words) in [(300u32 << 20, "over the limit of 268435456"), (1000, "`1000` bytes")] {
        let mut bytes = sound.clone();
        bytes[size..][..4].copy_from_slice(&declared.to_le_bytes());
        fs::write(folder.path("bomb.pk3"), bytes).unwrap();
        folder.refuses("bomb.pk3 --headless", 1, &["bomb.pk3", "`huge.tga`", words]);
    }
    fs::write(folder.path("bomb.pk3"), &sound[..sound.len() / 2]).unwrap();
    folder.refuses(". --headless", 1, &["archive bomb.pk3", "cannot be read"]);
}

#[test]
fn a_map_that_was_opened_alone_is_saved_as_a_scene_that_names_it() {
    let (folder, lab) = (Folder::new(), &mut lab());
    Level::showing("{ map ramp }").write(&folder.path("game"));
    let mut scene = ashlight::Scene::open_map(folder.path("game"), Some("it")).unwrap();
    let expected = lab.render_own_view(&mut scene, 0.0);
    scene.save(&folder.path("saved.ron")).unwrap();
    assert!(folder.read("saved.ron").contains(r#"map: File(path: "game", name: "it")"#));
    let reopened = &mut ashlight::Scene::open(folder.path("saved.ron")).unwrap();
    lab.render_own_view(reopened, 0.0).assert_same(&expected, Tolerance::EXACT);
}
