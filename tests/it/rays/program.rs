//! The path tracer through the program: its files, `compare --truth` and `view=error`.

use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};

use crate::process::{Folder, column};
use crate::support::{Camera, Lab, Tolerance, With, has_descriptor_indexing, sun};

const COURT: &str = r##"Scene(version: 1, settings: {"path.samples": 16, "shadows.size": 128},
    camera: (eye: (0, 2, 4), target: (0, 0.4, 0)), materials: {"clay": (color: "#d07040")},
    entities: [
        (position: (-3, 3, 1), look_at: (0, 0, 0), light: Directional(lux: 3, angle: 10)),
        (shape: Plane(size: (9, 9))), (shape: Box(size: (1, 1.5, 1)), position: (0, 0.75, 0), material: "clay"),
    ])"##;

fn court() -> Folder {
    let folder = Folder::new();
    folder.write("court.ron", COURT);
    folder
}

#[test]
fn the_same_arguments_give_the_same_bytes_in_any_range_of_frames_and_another_seed_gives_others() {
    let folder = court();
    let render = |args: &str, file: &str| {
        folder.run(&format!("court.ron --size 67x35 --set renderer=path --fps 10 {args}"));
        std::fs::read(folder.path(file)).unwrap()
    };
    let in_a_range = render("--frames 3 --warmup 2 --output a%d.exr", "a2.exr");
    assert!(in_a_range == render("--time 0.2 --output b%d.exr", "b2.exr"));
    assert!(in_a_range == render("--frames 3 --output last.exr", "last.exr"));
    assert!(in_a_range != render("--time 0.2 --set path.seed=1 --output c%d.exr", "c2.exr"));
}

#[test]
fn bench_adds_one_path_a_frame() {
    let stats = court().json("bench court.ron --size 32x18 --set renderer=path --frames 4 --warmup 2 --json");
    assert_eq!(stats["path_samples"], 6);
}

#[test]
fn compare_takes_the_path_tracer_as_its_reference_and_reports_its_noise() {
    let folder = court();
    let report = folder
        .json("compare court.ron --truth --vary shadows.technique=off,rays --size 64x36 --frames 1 --output it --json");
    assert_eq!(column(&report["results"], "value"), ["truth", "off", "rays"]);
    assert!(folder.picture("it/0-truth.png") == folder.render("court.ron --size 64x36 --set renderer=path"));
    let [truth, off, rays] = [0, 1, 2].map(|row| report["results"][row]["flip"]["mean"].as_f64().unwrap());
    let noise = report["noise"]["mean"].as_f64().unwrap();
    assert!(truth == 0.0 && 0.0 < noise && noise < rays && rays < off, "{noise}, {rays}, {off}");
    assert!(folder.read("it/index.html").contains(&format!("noise is a mean FLIP of {noise:.4}")));
    folder.refuses("compare court.ron --vary aa=off --output it", 2, &["--truth"]);
}

#[test]
fn the_error_view_is_flip_between_the_two_pictures() {
    let (folder, mut lab) = (court(), Lab::new(Camera::front(1.0).sized(64, 36)));
    let mut scene = ashlight::Scene::open(folder.path("court.ron")).unwrap();
    let [truth, raster] = ["path", "raster"].map(|renderer| {
        lab.render_own_view(scene.with("renderer", renderer).with("supersample", 2), 0.0);
        FlipImageRgb8::with_data(64, 36, lab.renderer.picture().unwrap().data.as_flattened())
    });
    let expected = nv_flip::flip(truth, raster, DEFAULT_PIXELS_PER_DEGREE).to_vec();
    lab.render_own_view(scene.with("view", "error"), 0.0);
    let found = lab.renderer.read_image("error").unwrap().data;
    let worst = found.iter().zip(&expected).map(|(found, expected)| (found[3] - expected).abs()).fold(0.0, f32::max);
    assert!(worst < 0.003 && expected.iter().any(|&error| error > 0.2), "it is off by {worst}");
}

#[test]
fn textures_need_descriptor_indexing_and_what_rays_cannot_see_is_named() {
    let (folder, args) = (Folder::new(), "lively.ron --size 16x9 --set renderer=path --set path.samples=1 --headless");
    if has_descriptor_indexing() {
        assert!(folder.warnings(args).contains("rays cannot see: particles"));
    } else {
        folder.refuses(args, 1, &["descriptor indexing", "Mesa 25"]);
    }
}

#[test]
fn a_light_is_resized_by_an_edit() {
    let entities = format!(
        "entities: [{}, (shape: Plane(size: (9, 9))), (shape: Sphere(radius: 0.5), position: (0, 1, 0))]",
        sun([1.0, 1.0, 0.0].into(), 1.0)
    );
    let mut lab = Lab::new(Camera::new([0.0, 4.0, 2.0], [-1.0, 0.0, 0.0]).sized(64, 36));
    let mut render = |fields: &str, angle: Option<&str>| {
        let mut scene = crate::support::scene(fields);
        angle.iter().for_each(|angle| scene.set_light("0", "angle", angle).unwrap());
        assert!(scene.set_light("0", "radius", "1").is_err());
        lab.render(scene.with("shadows.technique", "rays"))
    };
    let (sharp, edited) = (render(&entities, None), render(&entities, Some("20")));
    edited.assert_same(&render(&entities.replace("lux:", "angle: 20, lux:"), None), Tolerance::EXACT);
    assert!(edited.differences(&sharp, Tolerance::absolute(0.02)) > 30);
}
