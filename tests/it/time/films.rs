//! Turntables and progress, as the program has them.

use std::f32::consts::FRAC_PI_2;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use glam::Quat;

use crate::process::{ASHLIGHT, Folder};
use crate::support::Gltf;

#[test]
fn a_turntable_films_one_whole_turn_and_keeps_a_long_model_in_view() {
    let (folder, mut gltf) = (Folder::new(), Gltf::default());
    let mut material = Gltf::unlit([1.0; 4]);
    material["doubleSided"] = true.into();
    // From the fitted camera's first place it is seen nearly end on.
    gltf.show_square(material, serde_json::json!({"scale": [9, 1, 1], "rotation": Quat::from_rotation_y(FRAC_PI_2)}));
    folder.write("long.gltf", &gltf.text());
    folder.run("long.gltf --plain --size 40x40 --set turntable=2 --fps 4 --output film/%d.png");
    assert_eq!(std::fs::read_dir(folder.path("film")).unwrap().count(), 8);
    let widths = Vec::from_iter((0..8).map(|frame| {
        let picture = folder.picture(&format!("film/{frame}.png"));
        let columns = Vec::from_iter((0..40).filter(|&x| (0..40).any(|y| picture[(x, y)][0] > 0)));
        assert!(!columns.contains(&0) && !columns.contains(&39), "frame {frame} is cut off");
        columns.len()
    }));
    assert!(widths.iter().any(|&width| width > 30) && widths.iter().any(|&width| width < 15), "{widths:?}");
}

#[test]
fn a_long_job_says_how_long_it_has_left() {
    let folder = Folder::new();
    let mut command = folder.command(ASHLIGHT, "still.ron --plain --set settle=4096 --size 2048x2048 -o it.png");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    let line = line.expect("it said nothing").unwrap();
    assert!(line.starts_with("sub-frame ") && line.contains(" of 4096, ") && line.ends_with(" left"), "{line}");
}
