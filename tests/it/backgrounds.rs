//! `background`, and the ground as a shadow catcher.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use crate::process::Folder;
use crate::support::{Camera, Image, Lab, Panorama, Tolerance, With, assert_near, scene, sun};

fn alpha(lab: &mut Lab, scene: &mut Scene) -> Image {
    lab.render(scene.with("background", "transparent"));
    let pixels = lab.renderer.radiance_with_alpha().unwrap();
    Image::read(pixels.width, pixels.height, &Vec::from_iter(pixels.data.iter().map(|it| [it[3]; 3])))
}

#[test]
fn an_edge_has_the_alpha_of_its_coverage_and_a_colour_shows_as_it_is_given() {
    let scene = &mut scene(
        r#"materials: {"it": (unlit: true, color: (0.2, 0.4, 0.6))},
        entities: [(shape: Disc(radius: 1, segments: 256), material: "it", rotation: (90, 0, 0))]"#,
    );
    scene.with("environment", "sky").with("aa", "taa").with("path.samples", 16);
    let lab = &mut Lab::new(Camera::front(4.0).sized(32, 32));
    let area = PI * (lab.camera.focal_length() / 4.0).powi(2);
    for renderer in ["raster", "path"] {
        let alpha = alpha(lab, scene.with("renderer", renderer));
        assert_near(alpha.sum().x / area, 1.0, 0.01);
        assert!(alpha.pixels().filter(|(_, it)| (0.1..0.9).contains(&it.x)).count() > 30);
        let color = dvec3(0.2, 0.4, 0.6);
        lab.render(scene).assert_matches(Tolerance::absolute(0.002), |at| Some(alpha.at(at) * color));
        let straight = lab.renderer.picture_with_alpha().unwrap().data;
        assert!(straight.iter().filter(|it| it[3] > 60).all(|it| it[2].abs_diff(203) <= 4), "{straight:?}");

        let over_red = lab.render(scene.with("background", "#ff0000"));
        over_red.assert_matches(Tolerance::absolute(0.002), |at| Some(DVec3::X.lerp(color, alpha.at(at).x)));
    }
    lab.render(
        scene.with("renderer", "raster").with("background", "#336699").with("tonemap", "aces").with("exposure", 4),
    );
    assert_eq!(lab.picture().at(UVec2::ZERO), dvec3(51.0, 102.0, 153.0));
}

#[test]
fn the_background_shows_through_veils_panes_and_solid_glass() {
    let scene = &mut scene(
        r#"materials: {
            "veil": (alpha: 0.3), "pane": (transmission: 1, roughness: 0, color: (0.5, 0.5, 0.5)),
            "solid": (transmission: 1, roughness: 0, thickness: 0.5),
        }, entities: [
            (shape: Disc(radius: 0.45), material: "veil", position: (-1, 0, 0), rotation: (90, 0, 0)),
            (shape: Disc(radius: 0.45), material: "pane", rotation: (90, 0, 0)),
            (shape: Box(size: (0.9, 0.9, 0.5)), material: "solid", position: (1, 0, 0)),
        ]"#,
    );
    scene.with("path.samples", 512).with("path.bounces", 2).with("gi.samples", 1).with("environment", "sky");
    let lab = &mut Lab::new(Camera { fov_degrees: 2.0, ..Camera::front(30.0).sized(15, 5) });
    // Only rays meet the solid's far face too.
    let ways = [
        ("transparency", "sorted", 1),
        ("transparency", "exact", 1),
        ("reflections", "rays", 2),
        ("renderer", "path", 2),
    ];
    for (key, value, faces) in ways {
        let alpha = alpha(lab, scene.with(key, value));
        for (column, expected) in [(2, 0.3), (7, 1.0 - 0.5 * 0.96), (12, 1.0 - 0.96f64.powi(faces))] {
            assert_near(alpha.at(UVec2::new(column, 2)).x, expected, if key == "renderer" { 0.025 } else { 0.005 });
        }
    }
}

/// The roof is black, so it bounces nothing, and too small to hide any of the sky.
#[test]
fn the_ground_shows_only_the_share_of_the_light_that_a_shadow_takes() {
    let to_sun = dvec3(-1.0, 1.0, 0.0).normalize();
    let scene = &mut scene(&format!(
        r#"materials: {{"it": (color: (0, 0, 0), specular: 0)}}, extent: ((-1, 0, -1), (1, 1, 1)),
        entities: [(shape: Box(size: (1, 0.01, 1)), material: "it", position: (-10, 10, 0)), {}]"#,
        sun(to_sun, 3.0)
    ));
    let sky = Panorama::new(|_| DVec3::splat(0.5));
    scene.with("environment", &sky).with("ground", true).with("shadows.technique", "pcf").with("shadows.size", 256);
    let lab = &mut Lab::new(Camera::new([0.0, 3.0, 1.0], [0.0; 3]).sized(32, 32));
    let (camera, sunlight) = (lab.camera, 3.0 * to_sun.y / PI);
    for renderer in ["raster", "path"] {
        let alpha = alpha(lab, scene.with("renderer", renderer).with("path.samples", 4));
        let shadowed = |(at, _): &(UVec2, _)| camera.on_plane(*at, DVec3::Y).unwrap().abs().max_element() < 0.4;
        let inside = Vec::from_iter(alpha.pixels().filter(shadowed).map(|(_, it)| it.x));
        assert_near(inside.iter().sum::<f64>() / inside.len() as f64, sunlight / (sunlight + 0.5), 0.01);
        assert_eq!(alpha.at(UVec2::ZERO), DVec3::ZERO);
        assert_near(lab.render(scene).sum().max_element(), 0.0, 1e-6);
    }
}

#[test]
fn files_have_alpha_only_without_a_background() {
    let folder = Folder::new();
    for (name, background, has_alpha) in
        [("a.png", "transparent", true), ("b.png", "white", false), ("c.exr", "transparent", true)]
    {
        folder.run(&format!("still.ron --size 32x18 --validate --set background={background} --output {name}"));
        assert_eq!(image::open(folder.path(name)).unwrap().color().has_alpha(), has_alpha, "{name}");
    }
    assert!(folder.warnings("still.ron --size 32x18 --set background=transparent --output d.jpg").contains("no alpha"));
    folder.refuses("still.ron --headless --set background=tranparent", 2, &["`transparent`", "#rrggbb"]);
}
