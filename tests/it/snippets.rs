//! Users' own `surface()` and `deform()`, and the renderer's shaders from a folder.

use std::f64::consts::PI;
use std::path::Path;

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::process::Folder;
use crate::support::{Camera, Lab, SHADOW_TECHNIQUES, Tolerance, With, open_plain, sun};

const TO_SUN: DVec3 = dvec3(1.0, 3.0, 0.5);
const FLOOR: &str = r#"(shape: Grid(size: (4, 4), segments: 4), material: "it")"#;

fn lab() -> Lab {
    Lab::new(Camera::new([0.0, 5.0, 5.0], DVec3::ZERO))
}

/// The snippets are `0.glsl`, `1.glsl` and so on.
fn write_scene(snippets: &[&str], material: &str, entities: &str) -> Folder {
    let folder = Folder::new();
    snippets.iter().enumerate().for_each(|(index, glsl)| folder.write(&format!("{index}.glsl"), glsl));
    let materials = format!(r#"materials: {{"it": ({material})}}"#);
    folder.write("it.ron", &format!("Scene(version: 1, {materials}, entities: [{entities}, {}])", sun(TO_SUN, PI)));
    folder
}

fn open(snippets: &[&str], material: &str, entities: &str) -> Scene {
    open_plain(&write_scene(snippets, material, entities).path("it.ron"))
}

#[test]
fn a_surface_is_lit_like_any_other_whatever_names_it_uses() {
    // The renderer has globals of all these names.
    let glsl = "\u{feff}#define saturate(it) clamp(it, 0.0, 1.0)\r\nconst float PI = 0.125, time = 0.1;
        struct Light { float x; };\nfloat view = 0.5;\nfloat square(float it) { return it * PI; }
        void surface(inout Surface s) {
            s.color *= saturate(vec3(view + square(s.position.x), time * s.time, 1.0));
            s.emissive = vec3(0.0, 0.0, 2.0);
        }";
    let lab = &mut lab();
    for alpha in ["", "alpha: 1"] {
        let material = format!(r#"color: (1, 1, 0.5), specular: 0, surface: ["0.glsl"], {alpha}"#);
        lab.render_at(&mut open(&[glsl], &material, FLOOR), 3.0).assert_matches(Tolerance::ALBEDO, |pixel| {
            let point = lab.camera.on_plane(pixel, DVec3::Y).filter(|point| point.abs().max_element() < 1.9)?;
            Some(dvec3(0.5 + point.x / 8.0, 0.3, 0.5) * TO_SUN.normalize().y + 2.0 * DVec3::Z)
        });
    }
}

#[test]
fn a_deformed_surface_gets_its_new_normal() {
    let glsl = "vec3 deform(Vertex v) { return v.normal * 0.1 * v.time * v.position.x; }";
    let (lab, normal) = (&mut lab(), dvec3(-0.4, 1.0, 0.0).normalize());
    let image = lab.render_at(&mut open(&[glsl], r#"specular: 0, deform: ["0.glsl"], reach: 1"#, FLOOR), 4.0);
    image.assert_matches(Tolerance::ALBEDO, |pixel| {
        lab.camera.on_plane(pixel, normal).filter(|point| point.abs().max_element() < 1.9)?;
        Some(DVec3::splat(normal.dot(TO_SUN.normalize())))
    });
}

fn block_over_a_floor(x: f64) -> String {
    format!(r#"(shape: Plane(size: (9, 9))), (position: ({x:?}, 1, 0), shape: Box(size: (1, 1, 1)), material: "it")"#)
}

/// The maps are fitted to other bounds, so the shadow's edge may differ by a pixel.
#[track_caller]
fn assert_looks_like(lab: &mut Lab, scene: &mut Scene, time: f64, twin: &mut Scene) {
    let (found, expected) = (lab.render_at(scene, time), lab.render(twin));
    let wrong = found.differences(&expected, Tolerance::absolute(0.3));
    assert!(wrong < 25, "{wrong} pixels differ");
}

#[test]
fn a_deformer_stops_at_its_reach_and_casts_the_moved_shadow() {
    let glsl = "vec3 deform(Vertex v) { return vec3(50.0, 0.0, 0.0); }";
    let scene = &mut open(&[glsl], r#"deform: ["0.glsl"], reach: 1.5"#, &block_over_a_floor(-1.0));
    let (lab, twin) = (&mut lab(), &mut open(&[], "", &block_over_a_floor(0.5)));
    for technique in SHADOW_TECHNIQUES {
        let [scene, twin] =
            [&mut *scene, twin].map(|it| it.with("shadows.technique", technique).with("shadows.cascades", 1));
        assert_looks_like(lab, scene, 0.0, twin);
    }
}

#[test]
fn cached_shadows_follow_a_surfaces_holes_and_the_choice_of_snippet() {
    let snippets =
        ["void surface(inout Surface s) { s.alpha = s.time; }", "void surface(inout Surface s) { s.alpha = 0.0; }"];
    let scene = &mut open(&snippets, r#"cutoff: 0.5, surface: ["0.glsl", "1.glsl"]"#, &block_over_a_floor(0.0));
    let [mut solid, mut gone] =
        ["", "cutoff: 0.5, alpha: 0"].map(|material| open(&[], material, &block_over_a_floor(0.0)));
    for scene in [&mut *scene, &mut solid, &mut gone] {
        scene.with("shadows.technique", "hard").with("shadows.cache", true);
    }
    let (lab, other) = (&mut lab(), &mut lab());
    let [solid, gone] = [solid, gone].map(|mut twin| other.render(&mut twin));
    assert!(solid.differences(&gone, Tolerance::ALBEDO) > 200);
    for (time, shader, expected) in [(0.0, 0, &gone), (1.0, 0, &solid), (1.0, 1, &gone), (1.0, 2, &solid)] {
        lab.render_at(scene.with("shader", shader), time).assert_same(expected, Tolerance::ALBEDO);
    }
}

#[test]
fn mistakes_are_refused_with_their_file_and_line() {
    let surface = r#"surface: ["0.glsl"]"#;
    let cases: [(&str, &str, &[&str]); _] = [
        ("\nvec3 surface(Surface s) { return vec3(1); }", surface, &["0.glsl:2:", "`void surface(inout Surface s)`"]),
        ("float f(float x { return x; }\nvoid surface(inout Surface s) {}", surface, &["0.glsl:1:", "`(` has no `)`"]),
        ("#ifdef GL_ES\n#endif\nvoid surface(inout Surface s) {\n", surface, &["0.glsl:3:", "`{` has no `}`"]),
        ("/* a\nb */ void surface(inout Surface s) {\n s.colour = vec3(1);\n}", surface, &["0.glsl:3:", "colour"]),
        ("void surface(inout Surface s) {\n s.alpha = saturate(2.0);\n}", surface, &["0.glsl:2:", "saturate"]),
        ("\nuniform sampler2D it;\nvoid surface(inout Surface s) {}", surface, &["0.glsl:2:", "`uniform`"]),
        ("#include \"lib/math.glsl\"\nvoid surface(inout Surface s) {}", surface, &["0.glsl:1:", "`#include`"]),
        ("\nvoid surface(inout Surface s) {\n if (true) {\n}", surface, &["0.glsl:2:", "`{` has no `}`"]),
        ("\nvec3 surface(vec2 uv) { return vec3(1); }", surface, &["0.glsl:2:", "`void surface(inout Surface s)`"]),
        (
            "\n\nvoid deform(inout Vertex v) {}",
            r#"deform: ["0.glsl"], reach: 1"#,
            &["0.glsl:3:", "`vec3 deform(Vertex v)`"],
        ),
        ("void surface(inout Surface s) {}\nfloat last = 1.0", surface, &["0.glsl:2:"]),
        ("void main() {}", surface, &["0.glsl", "no function `surface`"]),
        ("", r#"surface: ["gone.glsl"]"#, &["it.ron: line 1", "gone.glsl"]),
        ("vec3 deform(Vertex v) { return v.normal; }", r#"deform: ["0.glsl"]"#, &["`it`", "`reach`"]),
        ("void surface(inout Surface s) {\n s.alpha = 1.0\n}", surface, &["0.glsl:3:"]),
    ];
    for (glsl, material, words) in cases {
        write_scene(&[glsl], material, FLOOR).refuses("it.ron --headless --size 8x8", 1, words);
    }
}

/// Copies the renderer's GLSL to `glsl/`, and returns a way to write a changed `post/composite.frag` there.
pub fn copy_shaders(folder: &Folder) -> impl Fn(&Folder, &str, &str) + use<> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    crate::process::succeed(folder.command("cp", "-r").arg(source).arg("glsl"));
    let original = folder.read("glsl/post/composite.frag");
    move |folder, old, new| {
        assert!(original.contains(old));
        folder.write("glsl/post/composite.frag", &original.replace(old, new));
    }
}

#[test]
fn a_folder_of_shaders_replaces_the_renderers_own() {
    let (folder, args) = (Folder::new(), "still.ron --size 32x18 --set aa=off --validate --shaders glsl");
    let edit = copy_shaders(&folder);
    let plain = folder.render("still.ron --size 32x18 --set aa=off");
    assert!(folder.render(args) == plain);
    edit(&folder, "return light * exposure;", "return light.gbr * exposure;");
    let turned = folder.render(args);
    assert!(turned != plain && turned.pixels().zip(plain.pixels()).all(|(new, old)| new.0 == [old[1], old[2], old[0]]));
    edit(&folder, "#version 460", "#version 460\nnonsense");
    folder.refuses(&format!("{args} --headless"), 1, &["glsl/post/composite.frag:5:"]);
    edit(&folder, "float dazzle;", "float dazzle, more;");
    folder.refuses(&format!("{args} --headless"), 1, &["post/composite.frag", "a new build"]);
    folder.refuses("still.ron --headless --shaders nowhere", 1, &["nowhere"]);
}

#[test]
fn a_scene_saved_in_another_folder_finds_its_snippets() {
    let surface = "void surface(inout Surface s) { s.color = vec3(1, 0, 0); }";
    let snippets = [surface, "vec3 deform(Vertex v) { return v.normal; }"];
    let folder = write_scene(&snippets, r#"surface: ["0.glsl"], deform: ["1.glsl"], reach: 1"#, FLOOR);
    let (lab, mut scene, elsewhere) = (&mut lab(), open_plain(&folder.path("it.ron")), Folder::new());
    let expected = lab.render(&mut scene);
    scene.save(&elsewhere.path("saved.ron")).unwrap();
    lab.render(&mut open_plain(&elsewhere.path("saved.ron"))).assert_same(&expected, Tolerance::EXACT);
}

#[test]
fn a_snippet_from_webgl_without_inout_works_and_its_holes_let_light_through() {
    let glsl =
        "precision mediump float;\nvoid surface(Surface s) { s.color.g = 0.0; if (s.position.y > 0.5) discard; }";
    let roof = r#"(shape: Plane(size: (2, 2)), position: (0, 1, 0), material: "it")"#;
    let render = |entities: &str| {
        lab().render(open(&[glsl], r#"surface: ["0.glsl"], specular: 0"#, entities).with("shadows.technique", "pcf"))
    };
    let (roofed, bare) = (render(&format!("{FLOOR}, {roof}")), render(FLOOR));
    assert!(bare.middle().x > 0.5 && bare.middle().y == 0.0);
    roofed.assert_same(&bare, Tolerance::HALF_FLOAT);
}
