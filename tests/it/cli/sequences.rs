//! Sequences that are split over several runs, or cut short.

use crate::process::{Folder, LIGHT_WORK};

/// Ten frames from frame 20, whole and in two ranges. The second starts at a time that was rounded for typing.
fn assert_ranges_join(args: &str, preroll: bool) {
    let (folder, settings) = (Folder::new(), LIGHT_WORK.map(|(key, value)| format!("--set {key}={value}")).join(" "));
    for (name, first, frames) in [("whole", 20, 10), ("part", 26, 4), ("part", 20, 6)] {
        let time = f64::from(first) / 30.0;
        let lead_in = if preroll { format!("--preroll {}", time.ceil()) } else { String::new() };
        let range = format!("--fps 30 --time {time:.4} --frames {frames} {lead_in}");
        folder.run(&format!("--size 48x27 {settings} {args} {range} --output {name}%02d.exr"));
    }
    let read = |name: &str, frame: u32| std::fs::read(folder.path(&format!("{name}{frame}.exr"))).unwrap();
    assert!(read("whole", 20) != read("whole", 29), "nothing moves with {args}");
    assert!((20..30).all(|frame| read("whole", frame) == read("part", frame)), "{args}");
}

#[test]
fn ranges_of_frames_equal_one_run() {
    assert_ranges_join("--scene box-physics", false);
}

#[test]
fn ranges_of_settled_frames_and_of_motion_vectors_equal_one_run() {
    let blurred = "lively.ron --set aa=taa --set render.scale=0.67 --set motion_blur.shutter=1 --set settle=3 \
                   --set turntable=3 --set exposure=auto --set dof.enabled=true";
    assert_ranges_join(blurred, true);
    assert_ranges_join("lively.ron --set view=motion", false);
}

#[test]
fn a_lead_in_reaches_time_0_from_a_start_that_was_rounded_down() {
    let folder = Folder::new();
    let args = "lively.ron --size 48x27 --set exposure=auto --fps 30 --preroll 1";
    folder.run(&format!("{args} --time 0 --frames 5 --output whole%d.exr"));
    folder.run(&format!("{args} --time 0.1333 --output part%d.exr"));
    let [whole, part] = ["whole4.exr", "part4.exr"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(whole == part);
}

#[test]
#[ignore = "takes a minute"]
fn long_every_technique_of_the_showcase_joins_after_a_lead_in() {
    assert_ranges_join("--scene showcase", true);
}

#[cfg(unix)]
#[test]
fn an_interrupted_sequence_leaves_only_whole_pictures() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    for (signal, number) in [("-INT", 2), ("-TERM", 15)] {
        let folder = Folder::new();
        let mut command = folder.command(crate::process::ASHLIGHT, "still.ron --plain --frames 999 --output %03d.exr");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        // A hidden file is one that is being written. Only the shell's built-in commands are quick enough to meet one.
        let wait = "until [ -e 000.exr ] && set -- .tmp* && [ -e $1 ] || [ -e 020.exr ]; do :; done";
        let script = format!("{wait}; kill {signal} $0");
        let mut shell = folder.command("sh", "-c").args([script, child.id().to_string()]).spawn().unwrap();
        let ended = child.wait().unwrap();
        shell.kill().and_then(|()| shell.wait()).unwrap();
        assert_eq!(ended.signal(), Some(number));
        for (frame, name) in folder.new_files().iter().enumerate() {
            assert_eq!(*name, format!("{frame:03}.exr"));
            assert_eq!(folder.picture(name).dimensions(), (1280, 720));
        }
    }
}
