//! `transparency=exact`, against layers that are composited here. `ashlight check transparency` has panes that cross.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::process::{ASHLIGHT, Folder};
use crate::support::brdf::Material;
use crate::support::{Camera, Lab, Tolerance, With, assert_near, ron, scene};

const WALL: DVec3 = dvec3(0.8, 0.6, 0.4);

/// Of layers in 9 and 10 bits.
const PACKED: Tolerance = Tolerance { relative: 0.005, absolute: 0.001 };

/// A pane that faces the camera: its X and Z, and its material's fields. It is 40 m wide.
type Pane = (f64, f64, String);

fn veil(z: f64, color: DVec3, alpha: f64) -> Pane {
    (0.0, z, format!("unlit: true, color: {}, alpha: {alpha}", ron(color)))
}

fn text(panes: &[Pane], more: &str) -> String {
    let wall = (0.0, -5.0, format!("unlit: true, color: {}", ron(WALL)));
    let all = || panes.iter().chain([&wall]).enumerate();
    let materials = String::from_iter(all().map(|(name, (.., fields))| format!(r#""{name}": ({fields}),"#)));
    let entities = String::from_iter(all().map(|(name, (x, z, _))| {
        format!(r#"(position: ({x}, 0, {z}), rotation: (90, 0, 0), shape: Plane(size: (40, 40)), material: "{name}"),"#)
    }));
    format!("materials: {{{materials}}}, entities: [{entities} {more}]")
}

fn before_wall(panes: &[Pane], more: &str) -> Scene {
    scene(&text(panes, more))
}

fn lab() -> Lab {
    Lab::new(Camera::front(3.0).sized(64, 36))
}

#[test]
fn layers_past_the_exact_ones_merge_without_a_step() {
    let lab = &mut lab();
    let color = |layer: u32| [DVec3::X, DVec3::Y, DVec3::Z][layer as usize % 3];
    for (count, tolerance) in
        [(8, PACKED), (9, PACKED), (10, Tolerance::absolute(0.005)), (24, Tolerance::absolute(0.02))]
    {
        let panes = Vec::from_iter((0..count).map(|layer| veil(-0.1 * f64::from(layer), color(layer), 0.2)));
        let expected = (0..count).rev().fold(WALL, |behind, layer| behind.lerp(color(layer), 0.2));
        lab.render(&mut before_wall(&panes, "")).assert_matches(tolerance, |_| Some(expected));
    }
}

#[test]
fn layers_at_the_very_same_depth_all_count_in_any_order() {
    let (lab, [red, blue]) = (&mut lab(), [veil(0.0, DVec3::X, 0.5), veil(0.0, DVec3::Z, 0.25)]);
    let green = |share: f64| Some(DVec3::Y * WALL * share);
    for layers in [8, 1] {
        let [first, second] = [[red.clone(), blue.clone()], [blue.clone(), red.clone()]]
            .map(|panes| lab.render(before_wall(&panes, "").with("transparency.layers", layers)));
        first.assert_same(&second, Tolerance::EXACT);
        first.map(|_, color| color * DVec3::Y).assert_matches(PACKED, |_| green(0.5 * 0.75));
        assert_near(first.middle().element_sum(), 1.0 + (WALL.element_sum() - 1.0) * 0.5 * 0.75, 0.01);
    }
}

#[test]
fn particles_and_films_take_their_turn_between_two_veils() {
    let (lab, panes) = (&mut lab(), [veil(1.0, DVec3::X, 0.5), veil(-1.0, DVec3::Z, 0.4)]);
    let cloud =
        "rate: 3, speed: (0, 0), gravity: (0, 0, 0), radius: (0, 0.5), colors: ((0, 1, 0), (0, 1, 0), (0, 1, 0))";
    let emitter = |fields: &str| format!("(emitter: ({cloud}, opacity: (0.5, 0.5, 0.5), {fields}))");
    let far = WALL.lerp(DVec3::Z, 0.4);
    for between in [
        emitter("draw: Billboards, size: Metres(1), blend: Alpha"),
        emitter("draw: Billboards, size: Metres(1)"),
        emitter("draw: Splats"),
        "(arc: (length: 2, width: 1))".into(),
    ] {
        // An opaque wall stands in for the far veil, and the near veil is laid over that here.
        let inner = lab.render(&mut before_wall(&[(0.0, -1.0, format!("unlit: true, color: {}", ron(far)))], &between));
        assert!(inner.pixels().any(|(_, color)| color.y > far.y + 0.1), "{between} does not show");
        let whole = lab.render(&mut before_wall(&panes, &between));
        whole.assert_matches(Tolerance::relative(0.01), |pixel| Some(inner.at(pixel).lerp(DVec3::X, 0.5)));
    }
    let film = (0.0, 0.0, "film: ()".to_owned());
    let inner = lab.render(
        before_wall(&[film.clone(), panes[1].clone()], "").with("transparency", "sorted").with("probe.size", 0),
    );
    let whole = lab.render(before_wall(&[panes[0].clone(), film, panes[1].clone()], "").with("probe.size", 0));
    whole.assert_matches(Tolerance::relative(0.01), |pixel| Some(inner.at(pixel).lerp(DVec3::X, 0.5)));
}

#[test]
fn glass_bends_the_view_of_a_veil_behind_other_glass_and_not_of_one_before_it() {
    let lab = &mut Lab::new(Camera::front(3.0).sized(320, 9));
    lab.camera.fov_degrees = 1.0;
    let slab = |z: f64, color: &str| {
        (0.0, z, format!("transmission: 1, roughness: 0, specular: 0, thickness: 0.5, ior: 2, color: {color}"))
    };
    // Each ends at x = 0.5, and takes out all of one channel.
    let half_veil =
        |z: f64, color: &str| (-19.5, z, format!("transmission: 1, roughness: 0, specular: 0, color: {color}"));
    let panes = [
        half_veil(-1.0, "(0, 1, 1)"),
        slab(0.0, "(1, 1, 0.5)"),
        half_veil(0.1, "(1, 0, 1)"),
        slab(-0.5, "(1, 1, 0.5)"),
    ];
    let image = lab.render(&mut before_wall(&panes, ""));
    let edges = 320.0 - image.sum() / WALL / 9.0;
    // At small angles the glass looks 1 / ior as thick as it is.
    assert_near(edges.x, lab.camera.project(dvec3(0.5, 0.0, -0.5)).x, 1.5);
    assert_near(edges.y, lab.camera.project(dvec3(0.5, 0.0, 0.1)).x, 1.0);
    assert_near(image.mean().z, 0.25 * WALL.z, 0.002);
}

#[test]
fn frosted_glass_shows_a_lamp_behind_it_as_white_metal_shows_one_before_it() {
    let (lab, lamp) = (&mut lab(), dvec3(0.3, 0.0, -1.0));
    let metal = Material { color: DVec3::ONE, metallic: 1.0, roughness: 0.4, ..Material::default() };
    let panes = [
        (0.0, 0.0, "transmission: 1, specular: 0, roughness: 0.4".into()),
        (0.0, -2.0, "unlit: true, color: (0, 0, 0)".into()),
    ];
    let mut scene = before_wall(&panes, &format!("(position: {}, light: Point(candela: 2, shadows: true))", ron(lamp)));
    // Nor does the pane shadow itself.
    let image = lab.render(scene.with("shadows.technique", "pcf").with("shadows.size", 128));
    image.assert_matches(Tolerance::relative(0.02), |pixel| {
        let to_lamp = (lamp - lab.camera.on_plane(pixel, DVec3::Z)?).reflect(DVec3::Z);
        Some(2.0 / to_lamp.length_squared() * metal.radiance(DVec3::Z, to_lamp.normalize(), -lab.camera.ray(pixel)))
    });
}

#[test]
fn the_layers_stay_within_their_memory_and_cost_nothing_without_a_transparent_surface() {
    let folder = Folder::new();
    folder.write("veiled.ron", &format!("Scene(version: 2, {})", text(&[veil(0.0, DVec3::X, 0.5)], "")));
    folder.write("bare.ron", &format!("Scene(version: 2, {})", text(&[], "")));
    let run = |arguments: &str| {
        let arguments = format!("{arguments} --plain --camera 0,0,3,0,0,0 --size 1024x512 -o it.png --stats it.json");
        let log = folder.command(ASHLIGHT, &arguments).output().unwrap().stderr;
        let stats: serde_json::Value = folder.read("it.json").parse().unwrap();
        (stats["gpu_memory_bytes"].as_f64().unwrap() / f64::from(1 << 20), String::from_utf8(log).unwrap())
    };
    let [(sorted, _), (bare, _)] = ["bare.ron --set transparency=sorted", "bare.ron"].map(run);
    let [(whole, quiet), (limited, warning)] = ["veiled.ron", "veiled.ron --set transparency.mib=40"].map(run);
    assert_eq!(bare, sorted);
    // The manual has 128 bytes a pixel.
    assert_near(whole - bare, 64.0, 1.0);
    assert_near(limited - bare, 39.0, 2.0);
    assert!(warning.contains("nearest 4 transparent layers") && !quiet.contains("layers"), "{warning}");
}
