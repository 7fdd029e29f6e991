//! No command destroys a user's file, and no work is lost.

use std::fs;

use crate::process::Folder;

const STILL: &str = "still.ron --size 16x9";

/// Each with the file that it writes.
const WRITERS: [(&str, &str); 9] = [
    ("still.ron --size 16x9 -o it.png", "it.png"),
    ("still.ron --size 16x9 -o it.jpeg", "it.jpeg"),
    ("still.ron --size 16x9 -o it.exr", "it.exr"),
    ("still.ron --size 16x9 --frames 2 --time 0 -o f%d.png", "f1.png"),
    ("still.ron --size 16x9 --headless --stats it.json", "it.json"),
    ("still.ron --size 16x9 --headless --dump meshes.indices=it.bin", "it.bin"),
    ("export --output it.ron", "it.ron"),
    ("pack still.ron --output it.ashpack", "it.ashpack"),
    ("compare still.ron --size 16x9 --frames 1 --warmup 0 --vary aa=off,fxaa --output .", "index.html"),
];

#[test]
fn own_output_is_replaced_and_a_users_file_only_by_force() {
    for (args, name) in WRITERS {
        let folder = Folder::new();
        folder.write(name, "mine");
        folder.refuses(args, 1, &[name, "--force"]);
        assert_eq!((folder.read(name), folder.new_files()), ("mine".into(), vec![name.into()]));
        #[cfg(unix)]
        fs::set_permissions(folder.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
        let permissions = || fs::metadata(folder.path(name)).unwrap().permissions();
        let before = permissions();
        folder.run(&format!("{args} --force"));
        folder.run(args);
        assert_eq!(permissions(), before, "{args}");
    }
}

#[test]
fn output_that_has_been_edited_is_the_users() {
    let folder = Folder::new();
    for (args, name) in [WRITERS[0], WRITERS[6], WRITERS[8]] {
        folder.run(args);
        fs::write(folder.path(name), [fs::read(folder.path(name)).unwrap(), b"// mine".into()].concat()).unwrap();
        folder.refuses(args, 1, &[name, "--force"]);
    }
}

#[test]
fn a_file_that_the_run_reads_is_never_written() {
    let folder = Folder::new();
    folder.run(&format!("{STILL} -o wood.png"));
    let wood = fs::read(folder.path("wood.png")).unwrap();
    folder.write("chair.mtl", "newmtl wood\nmap_Kd WOOD.png");
    folder.write("chair.obj", "mtllib chair.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    for flags in ["-o ./wood.png", "--headless --stats chair.obj", "--headless --dump meshes.indices=chair.mtl"] {
        folder.refuses(&format!("chair.obj --force {flags}"), 1, &["reads the file"]);
    }
    assert_eq!(fs::read(folder.path("wood.png")).unwrap(), wood);
}

#[test]
fn a_sequence_makes_its_folder_and_numbers_its_dumps() {
    let folder = Folder::new();
    folder.run(&format!("{STILL} --time 0 --frames 2 -o new/f###.png --dump gbuffer.depth=depth/%4d.exr"));
    assert!(
        ["new/f000.png", "new/f001.png", "depth/0000.exr", "depth/0001.exr"].iter().all(|it| folder.path(it).exists())
    );
    folder.refuses(&format!("{STILL} --frames 99999 -o late/%d.png --dump depth=d.exr"), 2, &["`gbuffer.depth`"]);
    assert!(!folder.path("late").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_or_closed_standard_error_changes_nothing() {
    use std::process::Stdio;

    use crate::process::ASHLIGHT;

    let folder = Folder::new();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for stderr in [closed as fn() -> Stdio, || fs::File::create("/dev/full").unwrap().into()] {
        let status = |args: &str| folder.command(ASHLIGHT, args).stderr(stderr()).status().unwrap().code();
        assert_eq!(status(&format!("{STILL} --set dof.aperture=1 -o it.png")), Some(0));
        fs::remove_file(folder.path("it.png")).unwrap();
        assert_eq!((status(STILL), status("gone.glb")), (Some(0), Some(1)));
    }
}
