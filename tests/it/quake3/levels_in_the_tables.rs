//! A level as the G-buffer, lights and rays have it.

use std::f64::consts::PI;

use ashlight::Scene;

use super::*;
use crate::process::Folder;
use crate::support::{With, has_descriptor_indexing, linear_from_srgb, open_plain, sun};

const TO_SUN: DVec3 = dvec3(0.6, 0.0, 0.8);

/// A wall at z = 0, in a sun that comes from the right, and whatever `entities` are.
fn in_the_sun(level: &Level, entities: &str) -> Scene {
    let folder = Folder::new();
    level.write(&folder.path(""));
    let level = r#"(map: File(path: ".", name: "it"), position: (0, 0, 3.125), rotation: (0, 90, 0))"#;
    folder.write("it.ron", &format!("Scene(version: 1, entities: [{level}, {}, {entities}])", sun(TO_SUN, PI)));
    let mut scene = open_plain(&folder.path("it.ron"));
    scene.with("quake3.visibility", false).with("shadows.technique", "pcf").with("shadows.size", 512);
    scene
}

#[test]
fn a_lit_level_adds_the_scenes_light_to_its_own_and_takes_and_casts_shadows() {
    let wall = Face { lightmap: 0, ..Face::wall("a", 100.0) };
    // Both are a metre wide, and a metre in front of the wall.
    let panel = Face { lightmap: 0, ..Face::square("a", glam::vec3(68.0, -32.0, 32.0), 16.0) };
    let block = "(shape: Box(size: (1, 1, 0.01)), position: (1, -1, 1))";
    let level = Level { lightmaps: vec![[16; 3]], ..Level::new("", [wall, panel]) };
    let (lab, scene) = (&mut Lab::new(Camera::front(6.0).sized(96, 96)), &mut in_the_sun(&level, block));
    let baked = lab.render(scene);
    let lit = lab.render(scene.with("quake3.lit", true));
    let mut shadowed = [0; 2];
    lit.assert_matches(Tolerance { relative: 0.06, absolute: 0.01 }, |pixel| {
        let point = lab.camera.on_plane(pixel, DVec3::Z)?;
        let from_edge = |direction: DVec3| {
            let crossing = (point + direction / direction.z).truncate();
            (DVec2::new(crossing.x, crossing.y.abs()) - 1.0).abs().max_element() - 0.5
        };
        let from_shadow = from_edge(TO_SUN);
        (from_edge(lab.camera.eye - point) > 0.1 && from_shadow.abs() > 0.1).then(|| {
            shadowed[usize::from(point.y > 0.0)] += u32::from(from_shadow < 0.0);
            baked.at(pixel) + linear_from_srgb([200, 120, 40]) * TO_SUN.z * f64::from(from_shadow > 0.0)
        })
    });
    assert!(shadowed.iter().all(|&count| count > 50), "{shadowed:?}");
}

#[test]
fn a_hit_on_a_level_has_its_first_texture_and_its_normal() {
    let (lab, scene) = (&mut lab(), &mut Level::showing("{ map ramp }").open());
    lab.render_own_view(scene.with("view", "hits"), 0.0);
    let picture = lab.picture();
    if has_descriptor_indexing() {
        picture.assert_matches(Tolerance::absolute(1.5), |pixel| ramp_at(uv(pixel)));
    } else {
        let mean = (0..64).map(|step| linear_from_srgb([4 * step + 2, 4 * step + 2, 0])).sum::<DVec3>() / 64.0;
        picture.assert_matches(Tolerance::absolute(3.0), |_| Some(crate::support::srgb_from_linear(mean)));
    }
    lab.image("hits.normal").assert_matches(Tolerance::absolute(0.01), |_| Some(DVec3::NEG_X));
}

#[test]
fn the_path_tracer_shows_a_level_in_its_baked_light() {
    let level = Level { lightmaps: vec![[40; 3]], ..Level::new("", [Face { lightmap: 0, ..Face::wall("a", 100.0) }]) };
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0).sized(16, 16)), &mut in_the_sun(&level, ""));
    let baked = lab.render(scene).mean();
    if has_descriptor_indexing() {
        let traced = lab.render(scene.with("renderer", "path").with("path.samples", 4)).mean();
        // The game multiplies sRGB values, which is nearly the same as multiplying light.
        let expected = baked + linear_from_srgb([200, 120, 40]) * TO_SUN.z;
        assert!(traced.abs_diff_eq(expected, 0.02) && baked.x > 0.1, "{traced}, not {expected}");
    }
}

#[test]
fn paths_do_not_bounce_baked_light_a_second_time() {
    let wall = Face { lightmap: 0, ..Face::wall("a", 100.0) };
    // It stands behind the camera, faces the wall, and hides the sun.
    let frame = [glam::vec3(-10.0, -1e3, 1e3), glam::Vec3::Y * 2e3, glam::Vec3::NEG_Z * 2e3];
    let level = Level { lightmaps: vec![[40; 3]], ..Level::new("", [wall.clone(), Face { frame, ..wall }]) };
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0).sized(16, 16)), &mut in_the_sun(&level, ""));
    // The game multiplies stored light by 4.
    let (expected, drawn) = (linear_from_srgb([200, 120, 40]) * linear_from_srgb([160; 3]), lab.render(scene).mean());
    assert!(drawn.abs_diff_eq(expected, 0.02), "{drawn}, not {expected}");
    if has_descriptor_indexing() {
        let traced = lab.render(scene.with("renderer", "path").with("path.samples", 4).with("path.bounces", 4)).mean();
        assert!(traced.abs_diff_eq(expected, 0.005), "{traced}, not {expected}");
    }
}
