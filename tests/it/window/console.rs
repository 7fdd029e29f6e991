//! The console, typed into. It is open, and so covers part of the picture, between the backquotes.

use super::desktop::Desktop;
use super::{STILL, open_still};

#[test]
fn set_changes_the_picture_and_get_and_reset_follow() {
    let mut desktop = open_still();
    desktop.type_text("`set view albedo\nset water.wobble=false\nget view\nget water\n`");
    assert_eq!(desktop.wait_for_output("false\n"), "view=albedo\nwater.caustics=true\nwater.wobble=false\n");
    desktop.wait_until_it_shows(&format!("{STILL} --set view=albedo"));
    desktop.type_text("`reset view\n`");
    desktop.wait_until_it_shows(STILL);
    // The scene's own key wins over an earlier command.
    desktop.type_text("`set view albedo\nget view\n`");
    desktop.wait_for_output("view=albedo\n");
    desktop.press("n");
    desktop.wait_until_it_shows(&format!("{STILL} --set view=normal"));
    desktop.quit();
}

#[test]
fn tab_completes_up_recalls_and_escape_closes_only_the_console() {
    let mut desktop = open_still();
    desktop.type_text("`set tonem\tag\t\nge\ttonem\t\nset tonemap aces\n");
    desktop.press("Up Up Return");
    assert_eq!(desktop.wait_for_output("aces\n"), "tonemap=agx\ntonemap=aces\n");
    desktop.press("Escape");
    desktop.wait_until_it_shows(&format!("{STILL} --set tonemap=aces"));
    desktop.type_text("`help\nhelp hdr\nquit\n");
    desktop.wait_for_clean_exit();
    let output = desktop.folder.read("stdout");
    for start in ["help", "set", "get", "scene", "load", "save", "screenshot", "capture", "quit", "hdr=true"] {
        assert!(output.lines().any(|line| line.starts_with(start)), "no help on {start} in\n{output}");
    }
}

#[test]
fn it_loads_saves_and_takes_screenshots_in_the_order_typed() {
    let mut desktop = Desktop::open("lively.ron --size 160x90");
    desktop.type_text("`load sti\t\nset view normal\nscreenshot my shot.png\nsave kept.ron\n");
    desktop.wait_for_title("still | saved kept.ron");
    let expected = desktop.folder.render(&format!("{STILL} --set view=normal"));
    assert!(desktop.folder.picture("my shot.png") == expected);
    assert!(desktop.folder.render("kept.ron --size 160x90") == expected);
    desktop.type_text("scene blend-shapes\n");
    desktop.wait_for_title(": blend-shapes");
    desktop.type_text("quit\n");
    desktop.wait_for_clean_exit();
}

#[test]
fn what_cannot_be_done_is_explained_and_undone() {
    let mut desktop = open_still();
    desktop.type_text("`");
    for (line, words) in [
        ("sett", "unknown command `sett`"),
        ("set supersample 9", "outside the range 1 to 4"),
        ("get nothing", "unknown setting `nothing`"),
        ("set environment missing.hdr", "missing.hdr"),
        ("scene nowhere", "unknown scene `nowhere`"),
        ("load missing.glb", "missing.glb"),
        ("save no/folder.ron", "there is no folder `no`"),
        ("screenshot shot.gif", "has to end in .png or .jpg"),
        ("capture", "a capture needs RenderDoc"),
    ] {
        desktop.type_text(&format!("{line}\n"));
        desktop.wait_for(words, |desktop| {
            (desktop.title().contains(words) && desktop.log().contains(words)).then_some(())
        });
    }
    desktop.type_text("`");
    desktop.wait_until_it_shows(STILL);
    desktop.quit();
}

#[test]
fn a_setting_that_fails_only_in_the_next_frame_is_undone() {
    let mut desktop = Desktop::open("still.ron --size 4100x2");
    desktop.type_text("`set supersample 4\nget supersample\n`");
    desktop.wait_for_output("supersample=1\n");
    assert!(desktop.log().contains("at supersample=4"), "{}", desktop.log());
    desktop.quit();
}

#[test]
fn the_log_shows_errors_in_their_colour() {
    let reddish = |picture: &image::RgbImage| {
        picture
            .pixels()
            .filter(|&&image::Rgb([red, green, blue])| {
                red > 180 && green.abs_diff(blue) < 12 && (60..120).contains(&green)
            })
            .count()
    };
    let mut desktop = Desktop::open("still.ron --size 320x300 --set view=albedo");
    let bare = desktop.folder.render("still.ron --size 320x300 --set view=albedo");
    desktop.type_text("`get hdr\n");
    desktop.wait_for_output("true\n");
    let before = reddish(&desktop.wait_for_picture("the console", |picture| *picture != bare));
    desktop.type_text("nonsense\n");
    desktop.wait_for_picture("a red line", |picture| reddish(picture) > before + 100);
    desktop.type_text("quit\n");
    desktop.wait_for_clean_exit();
}

#[test]
fn saving_keeps_every_byte_of_the_scenes_own_file_and_spares_other_files() {
    let mut desktop = Desktop::open("lively.ron --size 160x90");
    let (path, legacy) = (desktop.folder.path("old.ron"), b"// Gr\xfc\xdfe\r\nScene(version: 2)");
    std::fs::write(&path, legacy).unwrap();
    desktop.folder.write("mine.ron", "mine");
    desktop.type_text("`load old.ron\nsave mine.ron\nset aa off\nsave old.ron\n");
    desktop.wait_for_title("saved old.ron");
    let saved = std::fs::read(path).unwrap();
    assert!(saved.starts_with(&legacy[..legacy.len() - 1]) && saved.len() > legacy.len());
    assert_eq!(desktop.folder.read("mine.ron"), "mine");
    desktop.folder.refuses("export -o old.ron", 1, &["--force"]);
}
