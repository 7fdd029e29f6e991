//! The files that a run writes, and the flags that shape them.

use image::Rgb;

use crate::process::{ASHLIGHT, Folder, succeed};

const STILL: &str = "still.ron --size 64x36";
const LIVELY: &str = "lively.ron --size 64x36";

/// For an EXR of `STILL`, to the precision of half floats.
fn assert_cube_is_red(folder: &Folder, name: &str, radiance: f32) {
    let image = image::open(folder.path(name)).unwrap().into_rgb32f();
    assert_eq!((image.dimensions(), image[(0, 0)]), ((64, 36), Rgb([0.0; 3])));
    let Rgb([red, green, blue]) = image[(32, 18)];
    assert!((red / radiance - 1.0).abs() < 0.001 && green + blue == 0.0, "{red}, {green}, {blue}");
}

#[test]
fn the_same_arguments_give_the_same_picture() {
    let (folder, args) = (Folder::new(), format!("{LIVELY} --frames 3 --set environment=sky --set exposure=auto"));
    assert!(folder.render(&args) == folder.render(&args));
}

#[test]
fn the_defaults_are_one_frame_of_1280x720_at_the_best_moment() {
    let folder = Folder::new();
    assert_eq!(folder.render("still.ron --plain").dimensions(), (1280, 720));
    let best = folder.render(LIVELY);
    assert!(best == folder.render(&format!("{LIVELY} --time 1 --frames 1")));
    assert!(best != folder.render(&format!("{LIVELY} --time 0")));
}

#[test]
fn headless_alone_writes_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("{STILL} --headless")), "");
    assert_eq!(folder.new_files(), [""; 0]);
}

#[test]
fn numbered_frames_count_time_times_fps_and_a_plain_name_gets_the_last() {
    let (folder, args) = (Folder::new(), format!("{LIVELY} --time 2 --fps 4 --frames 3"));
    folder.run(&format!("{args} --output f%04d.png"));
    assert_eq!(folder.new_files(), ["f0008.png", "f0009.png", "f0010.png"]);
    assert!(folder.picture("f0008.png") != folder.picture("f0009.png"));
    assert!(folder.picture("f0009.png") == folder.render(&format!("{LIVELY} --time 2.25")));
    assert!(folder.picture("f0010.png") == folder.render(&args));
}

#[test]
fn without_a_display_the_picture_goes_to_a_new_file_whose_name_is_printed() {
    let folder = Folder::new();
    assert_eq!(folder.run(STILL), "still.png\n");
    assert_eq!(folder.run(STILL), "still-2.png\n");
    assert!(folder.picture("still.png") == folder.render(STILL));
}

#[test]
fn exr_is_linear_after_exposure_and_before_tone_mapping_and_png_is_srgb() {
    let folder = Folder::new();
    folder.write(
        "still.ron",
        &folder
            .read("still.ron")
            .replace("unlit: true", "specular: 0")
            .replace("color:", "color: (0, 0, 0), emissive:"),
    );
    folder.run(&format!("{STILL} --set exposure=4 --set tonemap=reinhard --output out.exr"));
    assert_cube_is_red(&folder, "out.exr", 4.0);
    assert_eq!(folder.render(&format!("{STILL} --set exposure=0.25"))[(32, 18)], Rgb([137, 0, 0]));
}

#[test]
fn the_camera_flag_takes_eye_target_and_vertical_degrees() {
    let folder = Folder::new();
    assert!(folder.render(&format!("{STILL} --camera 0,2,5,0,0,0")) == folder.render(STILL));
    // From 2 m, a right angle spans 4 m, of which the cube's face is a quarter.
    let picture = folder.render("still.ron --size 80x40 --plain --camera -2.5,0,0,0,0,0,90");
    assert_eq!(picture.pixels().filter(|&&pixel| pixel == Rgb([255, 0, 0])).count(), 10 * 10);
}

#[test]
fn set_wins_over_plain_which_wins_over_the_scene() {
    let folder = Folder::new();
    let (shadowed, plain) =
        (folder.render(&format!("{STILL} --set aa=off")), folder.render(&format!("{STILL} --plain")));
    assert!(plain != shadowed);
    assert!(folder.render(&format!("{STILL} --set shadows.technique=pcf --plain")) == shadowed);
    folder.write("bright.ron", &folder.read("still.ron").replace("settings: {", "settings: {\"exposure\": 8, "));
    assert!(folder.render("bright.ron --size 64x36 --plain") == plain);
}

#[test]
fn every_listed_resource_can_be_dumped() {
    let folder = Folder::new();
    let (mut command, mut files) = (folder.command(ASHLIGHT, &format!("{LIVELY} --headless --validate")), Vec::new());
    for (index, line) in folder.run(&format!("{LIVELY} --list-resources")).lines().enumerate() {
        let (kind, name) = line.split_once(' ').unwrap();
        let file = files.push_mut(format!("{index:03}.{}", if kind == "image" { "exr" } else { "bin" }));
        command.arg(format!("--dump={}={file}", name.trim()));
    }
    succeed(&mut command);
    assert_eq!(folder.new_files(), files);
    assert!(files.iter().all(|file| folder.path(file).metadata().unwrap().len() > 0));
    assert!(files.iter().any(|file| file.ends_with(".bin")));
}

#[test]
fn a_dumped_image_holds_the_frame() {
    let folder = Folder::new();
    folder.run(&format!("{STILL} --headless --dump hdr=hdr.exr"));
    assert_cube_is_red(&folder, "hdr.exr", 1.0);
}

#[test]
#[cfg(unix)]
fn writing_to_a_link_keeps_the_link() {
    let folder = Folder::new();
    folder.write("real.ron", "");
    std::os::unix::fs::symlink("real.ron", folder.path("link.ron")).unwrap();
    folder.run("export --scene deferred --output link.ron");
    assert!(folder.path("link.ron").is_symlink() && folder.read("real.ron").contains("Scene("));
}

#[test]
fn a_jpeg_holds_the_picture() {
    let folder = Folder::new();
    folder.run(&format!("{STILL} --output it.jpg"));
    let (exact, lossy) = (folder.render(STILL), folder.picture("it.jpg"));
    let error: usize = exact.iter().zip(lossy.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(exact.dimensions() == lossy.dimensions() && error < 4 * exact.len(), "{error}");
}
