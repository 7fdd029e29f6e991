//! The `view` setting. `shadows.rs` covers `shadow` and `cascades`.

use glam::{DVec2, DVec3, UVec2, dvec3};
use serde_json::json;

use crate::support::brdf::Material;
use crate::support::{Camera, Gltf, Hit, Lab, Solids, Tolerance, With, assert_near, scene, srgb_from_linear, sun};

/// Opaque and blended solids alike show on black, whatever the sky, the exposure and the tone curve are.
#[track_caller]
fn assert_view(mode: &str, tolerance: Tolerance, expected: impl Fn(&Camera, Hit) -> DVec3) {
    let solids = Solids::default().cuboid([-0.9, 0.0, 0.0], [1.0, 1.4, 1.0], 30.0).ball([0.9, 0.0, -0.3], 0.8);
    let lab = &mut Lab::new(Camera::new([0.5, 1.5, 3.0], DVec3::ZERO)).in_full_detail();
    for alpha in ["", "alpha: 0.3"] {
        let (material, entities) = (Material::default().fields(), solids.entities(r#"material: "it""#));
        let mut scene = scene(&format!(r#"materials: {{"it": ({material}, {alpha})}}, entities: [{entities}]"#));
        scene.with("environment", "sky").with("exposure", 5).with("tonemap", "aces").with("aa", "fxaa");
        let image = lab.render(scene.with("view", mode));
        image.assert_matches(tolerance, |pixel| {
            Some(solids.seen(&lab.camera, pixel)?.map_or(DVec3::ZERO, |hit| expected(&lab.camera, hit)))
        });
        lab.picture().assert_matches(Tolerance::absolute(0.6), |pixel| {
            Some(if mode == "albedo" { srgb_from_linear(image.at(pixel)) } else { 255.0 * image.at(pixel) })
        });
    }
}

#[test]
fn albedo_shows_the_base_colour() {
    assert_view("albedo", Tolerance::ALBEDO, |_, _| Material::default().color);
}

#[test]
fn roughness_shows_the_roughness() {
    assert_view("roughness", Tolerance::HALF_FLOAT, |_, _| DVec3::splat(Material::default().roughness));
}

#[test]
fn normal_shows_world_normals() {
    // Near its outline, the ball's flat triangles are met a little later than a sphere would be.
    assert_view("normal", Tolerance::absolute(0.005), |_, hit| 0.5 + 0.5 * hit.normal);
}

#[test]
fn depth_is_half_grey_at_the_cameras_target() {
    assert_view("depth", Tolerance::HALF_FLOAT, |camera, hit| {
        DVec3::splat(1.0 / (1.0 + (hit.point - camera.eye).dot(camera.forward()) / camera.eye.distance(camera.target)))
    });
}

#[test]
fn ao_shows_the_occlusion_map_which_leaves_direct_light_alone() {
    let lab = &mut Lab::new(Camera::front(1.0));
    let [mut open, mut occluded] = [0.0, 0.5].map(|strength| {
        let mut gltf = Gltf::default();
        let map = gltf.texture(1, json!({}), |_, _| [51, 0, 0, 255]);
        gltf.show_square(json!({"occlusionTexture": {"index": map, "strength": strength}}), json!({}));
        gltf.sun(DVec3::Z, 3.0);
        gltf.open()
    });
    let direct = lab.render(&mut open);
    lab.render(&mut occluded).assert_same(&direct, Tolerance::EXACT);
    lab.render(occluded.with("view", "ao")).assert_matches(Tolerance::HALF_FLOAT, |_| Some(DVec3::splat(0.6)));
}

#[test]
fn lights_shows_how_many_reach_each_pixel() {
    let lab = &mut Lab::new(Camera::front(3.0));
    let mut render = |lights: &str| {
        lab.render(scene(&format!("entities: [(shape: Box(size: (9, 9, 0.1))), {lights}]")).with("view", "lights"))
    };
    let sun = sun(DVec3::Z, 1.0);
    let [one, six] = [1, 6].map(|count| render(&vec![&*sun; count].join(",")).middle());
    let image = render(&format!("{sun}, (copies: Ring(count: 5, radius: 0.1), light: Point(candela: 1, range: 0.5))"));
    assert_ne!(one, six);
    assert_eq!([image.at(UVec2::ZERO), image.middle()], [one, six]);
}

#[test]
fn wireframe_shows_the_edges_that_are_not_hidden() {
    let mut gltf = Gltf::default();
    gltf.show_square(json!({}), json!({}));
    gltf.show_square(json!({}), json!({"translation": [0.3, -0.2, -1], "scale": [0.5, 0.5, 0.5]}));
    let lab = &mut Lab::new(Camera::front(3.0));
    let image = lab.render(gltf.open().with("view", "wireframe"));
    let corners = Gltf::SQUARE.map(|corner| lab.camera.project(corner.map(f64::from).into()));
    let edges = [(0, 1), (1, 2), (2, 0), (2, 5), (5, 0)].map(|(from, to)| (corners[from], corners[to] - corners[from]));
    let distance = |point: DVec2, (start, along): (DVec2, DVec2)| {
        point.distance(start + along * ((point - start).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    let drawn: Vec<_> = image.pixels().filter(|(_, it)| it.x > 0.5).map(|(pixel, _)| pixel.as_dvec2() + 0.5).collect();
    assert!(drawn.iter().all(|&point| edges.iter().any(|&edge| distance(point, edge) < 1.0)));
    // A line has a pixel for each step along its longer axis, and neighbours share their corners.
    assert_near(drawn.len() as f64, edges.iter().map(|(_, along)| along.abs().max_element()).sum(), 8.0);
}

#[test]
fn overdraw_counts_every_fragment_hidden_or_not() {
    // At 3 m, a metre is 30 pixels.
    let lab = &mut Lab::new(Camera { fov_degrees: 2.0 * 0.5_f64.atan().to_degrees(), ..Camera::front(3.0) });
    let mut gltf = Gltf::default();
    gltf.show_square(json!({"doubleSided": true}), json!({}));
    gltf.show_square(json!({}), json!({"translation": [2, 0, -3], "scale": dvec3(2.0, 2.0 / 3.0, 1.0)}));
    let heat = lab.render(gltf.open().with("view", "overdraw"));

    let mut samples = lab.buffer::<u32>("overdraw.samples");
    samples.sort();
    assert_eq!(samples, [60 * 20, 60 * 60]);
    let layers = |UVec2 { x, y }: UVec2| {
        let near = (50..110).contains(&x) && (15..75).contains(&y);
        u32::from(near) + u32::from((80..140).contains(&x) && (35..55).contains(&y))
    };
    lab.image("overdraw.layers").assert_matches(Tolerance::EXACT, |pixel| Some(DVec3::X * f64::from(layers(pixel))));
    let colors = [DVec3::ZERO, heat.at(UVec2::new(60, 45)), heat.at(UVec2::new(90, 45))];
    assert!(colors[0] != colors[1] && colors[1] != colors[2]);
    heat.assert_matches(Tolerance::EXACT, |pixel| Some(colors[layers(pixel) as usize]));
}
