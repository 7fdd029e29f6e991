//! `view=hits` shades in compute, from instance, triangle and barycentrics. Raster, which other tests hold to the CPU's
//! answers, gets there from varyings.

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};
use serde_json::json;

use crate::process::Folder;
use crate::support::{
    Camera, Gltf, Image, Lab, Map, Tolerance, With, arm, has_descriptor_indexing, linear_from_srgb, open_plain, pixels,
    scene_with, sun,
};

/// The G-buffer has 8 bits of sRGB, and triangles are snapped to a grid finer than pixels.
const ALBEDO: Tolerance = Tolerance { relative: 0.02, absolute: 0.004 };
const NORMAL: Tolerance = Tolerance::absolute(0.015);

const BALL: &str = r#"(shape: Sphere(radius: 1), material: "it", rotation: (20, 30, 0), stretch: (1.2, 0.9, 1))"#;
const SHEET: &str = r#"shape: Grid(size: (3, 3), segments: 12), material: "it""#;

fn lab() -> Lab {
    Lab::new(Camera::new([0.6, 2.0, 2.8], DVec3::ZERO)).in_full_detail()
}

/// Smooth, so that it matters little how it is filtered.
fn colors() -> Map {
    let wave = |it: f64| 0.55 + 0.3 * (std::f64::consts::TAU * it).sin();
    Map::new(32, |uv| glam::dvec4(wave(uv.x), wave(uv.y), 0.5, 1.0))
}

/// But for a few pixels on edges, where the two may pick different triangles.
#[track_caller]
fn assert_agrees(what: &str, found: &Image, expected: &Image, tolerance: Tolerance) {
    let (wrong, shown) = (found.differences(expected, tolerance), expected.lit().count());
    println!("{what}: {wrong} of {shown} pixels differ");
    assert!(shown > 500 && wrong * 100 <= shown, "{what}: {wrong} of {shown} pixels differ");
}

#[track_caller]
fn assert_rebuilt(lab: &mut Lab, scene: &mut Scene, time: f64) {
    let [albedo, normal] = ["albedo", "normal"].map(|view| lab.render_at(scene.with("view", view), time));
    assert_agrees("albedo", &lab.render_at(scene.with("view", "hits"), time), &albedo, ALBEDO);
    let shown = lab.image("hits.normal").map(|_, it| if it == DVec3::ZERO { it } else { 0.5 + 0.5 * it });
    assert_agrees("normal", &shown, &normal, NORMAL);
}

/// Without descriptor indexing a ray sees only a map's mean, so there the material has no maps.
fn with_maps(fields: String) -> String {
    if has_descriptor_indexing() { fields } else { "color: (0.8, 0.4, 0.2)".into() }
}

fn open_with_snippets(snippets: &[&str], fields: &str) -> Scene {
    let folder = Folder::new();
    snippets.iter().enumerate().for_each(|(index, glsl)| folder.write(&format!("{index}.glsl"), glsl));
    folder.write("it.ron", &format!("Scene(version: 1, {fields})"));
    open_plain(&folder.path("it.ron"))
}

#[test]
fn maps_tints_and_mirrored_instances_are_rebuilt() {
    let (color, normal) = (colors(), Map::normal(dvec3(0.4, -0.3, 1.0), |_| 1.0));
    let material = with_maps(format!("color_map: {color}, normal_map: {normal}, repeat: 3"));
    let copies = "copies: Ring(count: 3, radius: 0.9), tints: [(1, 0.5, 0.5), (0.5, 1, 1)]";
    let mirrored = format!(r#"(shape: Box(size: (1, 1, 1)), material: "it", stretch: (-1, 1, 0.7), {copies})"#);
    assert_rebuilt(&mut lab(), &mut scene_with(&material, &format!("{mirrored}, ({SHEET})")), 0.0);
}

#[test]
fn a_skinned_and_morphed_mesh_is_rebuilt() {
    let mut gltf = arm::bending_arm();
    gltf.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorFactor": [0.2, 0.5, 0.8, 1]});
    let (lab, scene) = (&mut Lab::new(Camera::front(5.0)), &mut gltf.open());
    [0.0, 0.9].into_iter().for_each(|time| assert_rebuilt(lab, scene, time));
}

#[test]
fn deformed_meshes_are_rebuilt() {
    let (lab, color) = (&mut lab(), colors());
    for deformer in [
        "Waves(amplitude: 0.1, wavelength: 4, shortest: 2)",
        "Wobble(amplitude: 0.2, wavelength: 2, period: 4)",
        "Flutter(amplitude: 0.3, length: 2, wavelength: 2, speed: 0.7)",
    ] {
        println!("{deformer}");
        let material = with_maps(format!("color_map: {color}, repeat: 3"));
        assert_rebuilt(lab, &mut scene_with(&material, &format!("({SHEET}, deform: {deformer})")), 1.3);
    }
}

#[test]
fn triplanar_maps_and_solid_textures_are_rebuilt() {
    let (lab, color, normal) = (&mut lab(), colors(), Map::normal(dvec3(0.3, 0.2, 1.0), |_| 1.0));
    let triplanar = with_maps(format!("color_map: {color}, normal_map: {normal}, repeat: 3"));
    assert_rebuilt(lab, &mut scene_with(&format!("{triplanar}, triplanar: true"), BALL), 0.0);
    let solid = r##"solid: (colors: ["#c03020", "#e0e0a0"], size: 1.5, octaves: 2)"##;
    assert_rebuilt(lab, &mut scene_with(solid, BALL), 0.0);
}

#[test]
fn each_material_runs_its_own_snippets() {
    let stripes = "float level(float x) { return 0.5 + 0.4 * sin(3.0 * x); }
        void surface(inout Surface s) {
            if (s.rest_position.x > 0.5) discard;
            s.color = vec3(level(s.position.y + s.time), 0.3, level(s.uv.x));
            s.normal = normalize(s.normal + vec3(0.3, 0.0, 0.0));
        }";
    // It shares a function's name with the other.
    let green = "float level(float x) { return 0.1 * x; }
        void surface(inout Surface s) { s.color = vec3(0.1, 0.5 + level(s.position.x), 0.1); }";
    let bulge = "vec3 deform(Vertex v) { return v.normal * 0.2 * sin(2.0 * v.position.x + v.time); }";
    let materials = r#""it": (surface: ["0.glsl"]), "floor": (surface: ["1.glsl"], deform: ["2.glsl"], reach: 0.3)"#;
    let floor = SHEET.replace(r#""it""#, r#""floor""#);
    let fields = format!("materials: {{{materials}}}, entities: [{BALL}, ({floor}, position: (0, -0.6, 0))]");
    assert_rebuilt(&mut lab(), &mut open_with_snippets(&[stripes, green, bulge], &fields), 0.7);
}

#[test]
fn at_a_hit_a_snippets_derivatives_are_zero() {
    let glsl = "void surface(inout Surface s) { s.color = vec3(0.25, dFdx(s.position.x), fwidth(s.uv.x)); }";
    let fields = format!(r#"materials: {{"it": (surface: ["0.glsl"])}}, entities: [({SHEET})]"#);
    let (lab, scene) = (&mut lab(), &mut open_with_snippets(&[glsl], &fields));
    assert!(lab.render(scene.with("view", "albedo")).middle().y > 0.01);
    assert_eq!(lab.render(scene.with("view", "hits")).middle(), dvec3(0.25, 0.0, 0.0));
}

#[test]
fn lights_and_the_bsdf_give_in_compute_what_raster_shows() {
    let lab = &mut lab();
    let lamps = "(position: (0, 1.6, 0), copies: Ring(count: 5, radius: 1.5), light: Point(candela: 1, range: 4))";
    let spot = "(position: (2, 3, 2), look_at: (0, 0, 0), light: Spot(candela: 20, cone: (8, 14)))";
    for material in [
        "color: (0.8, 0.4, 0.2), roughness: 0.6, emissive: (0, 0, 0.1)",
        "color: (0.2, 0.3, 0.8), clearcoat: 1, clearcoat_roughness: 0.5, sheen: (0.5, 0.2, 0.2)",
    ] {
        let scene = &mut scene_with(material, &format!("{BALL}, {lamps}, {spot}, {}", sun(dvec3(-1.0, 1.0, 1.0), 2.0)));
        let raster = lab.render(scene);
        lab.render(scene.with("view", "hits"));
        assert_agrees("light", &lab.image("hits.light"), &raster, Tolerance { relative: 0.03, absolute: 0.004 });
    }
}

#[test]
fn a_ray_reads_a_map_as_its_sampler_says_or_else_its_mean() {
    const NEAREST: u32 = 9728;
    let texel = |x: u32, y: u32| [40 + 160 * x as u8, 40 + 160 * y as u8, 90];
    let lab = &mut Lab::new(Camera::front(2.5));
    type Wrap = fn(f64) -> f64;
    let wraps: [(u32, Wrap); 3] =
        [(10497, f64::fract), (33071, |it| it.min(0.99)), (33648, |it| 1.0 - (it % 2.0 - 1.0).abs())];
    for (mode, wrap) in wraps {
        let (mut gltf, mut material) = (Gltf::default(), Gltf::unlit([1.0; 4]));
        let sampler = json!({"magFilter": NEAREST, "minFilter": NEAREST, "wrapS": mode, "wrapT": mode});
        let index = gltf.texture(2, sampler, |x, y| [texel(x, y)[0], texel(x, y)[1], texel(x, y)[2], 255]);
        material["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({"index": index, "extensions": {"KHR_texture_transform": {"scale": [3, 3]}}});
        gltf.show_square(material, json!({}));
        let mean = pixels(UVec2::splat(2)).map(|at| linear_from_srgb(texel(at.x, at.y))).sum::<DVec3>() / 4.0;
        lab.render(gltf.open().with("view", "hits")).assert_matches(ALBEDO, |pixel| {
            let place = 2.0 * (3.0 * Gltf::square_uv_at(&lab.camera, pixel)?).map(wrap);
            let seen = linear_from_srgb(texel(place.x as u32, place.y as u32));
            ((place - place.round()).abs().min_element() > 0.01)
                .then(|| if has_descriptor_indexing() { seen } else { mean })
        });
    }
}
