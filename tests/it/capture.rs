//! `--capture`, under RenderDoc's own command line.

use std::io::Read;

use crate::process::{ASHLIGHT, Folder, column, succeed};

#[test]
fn a_capture_holds_the_labels_of_passes_and_the_names_of_objects() {
    let folder = Folder::new();
    let mut capture = folder.command("renderdoccmd", "capture --wait-for-exit --working-dir .");
    succeed(capture.arg(ASHLIGHT).args("lively.ron --size 64x36 --capture frame.rdc --stats stats.json".split(' ')));
    // RenderDoc does not pass on the program's exit status.
    assert_eq!(folder.new_files(), ["frame.rdc", "stats.json"]);
    succeed(&mut folder.command("renderdoccmd", "convert -f frame.rdc -o frame.xml -c xml"));

    let xml = folder.read("frame.xml");
    let holds = |field: &str, text: &str| {
        xml.lines().any(|line| line.contains(&format!("name=\"{field}\"")) && line.contains(&format!(">{text}<")))
    };
    let stats: serde_json::Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
    let passes = column(&stats["passes"], "name");
    assert!(passes.len() > 5);
    for pass in passes {
        assert!(holds("pLabelName", &pass), "no label for the pass {pass}");
    }
    for object in ["gbuffer.albedo", "gbuffer.depth", "hdr", "instances", "meshes.positions"] {
        assert!(holds("ObjectName", object), "no object is named {object}");
    }

    // A zip's entries hold the shaders' modules.
    succeed(&mut folder.command("renderdoccmd", "convert -f frame.rdc -o whole.zip.xml -c zip.xml"));
    let mut entries = zip::ZipArchive::new(std::fs::File::open(folder.path("whole.zip")).unwrap()).unwrap();
    let count = entries.len();
    let source = include_bytes!("../../shaders/post/tone_curves.glsl");
    let holds_source = |index| {
        let mut bytes = Vec::new();
        entries.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
        bytes.windows(source.len()).any(|window| window == source)
    };
    assert!((0..count).any(holds_source), "no shader has its source");
}

#[test]
fn paths_are_traced_in_compute_under_renderdoc() {
    let (folder, args) = (Folder::new(), "still.ron --size 32x18 --set renderer=path --set path.samples=2");
    let mut capture = folder.command("renderdoccmd", "capture --wait-for-exit --working-dir .");
    let own = "--set rays=query --capture frame.rdc --output captured.png";
    succeed(capture.arg(ASHLIGHT).args(args.split(' ')).args(own.split(' ')));
    assert!(folder.picture("captured.png") == folder.render(args));
    succeed(&mut folder.command("renderdoccmd", "convert -f frame.rdc -o frame.xml -c xml"));
    assert!(folder.read("frame.xml").contains(">path.bounce<"));
}
