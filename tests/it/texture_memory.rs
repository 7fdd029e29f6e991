//! Textures leave the CPU's memory once they are uploaded, and drop mips where the device has no room for them.

use ashlight::Scene;
use glam::{DVec3, UVec2};
use image::RgbaImage;

use crate::process::Folder;
use crate::support::{Camera, Lab, Tolerance, With, linear_from_srgb, open_plain};

/// Fine stripes over a ramp, so that a mean of encoded values would be far from the mean of the light.
fn stripes(x: u32, y: u32) -> [u8; 4] {
    [(x % 2 * 255) as u8, (y / 4) as u8, (x / 4) as u8, 255]
}

/// With their mips, `large` takes 5.3 MiB as colour and as much again as data, and `small` 0.02.
fn folder() -> Folder {
    let folder = Folder::new();
    for (name, side) in [("large.png", 1024), ("small.png", 64)] {
        RgbaImage::from_fn(side, side, |x, y| stripes(x, y).into()).save(folder.path(name)).unwrap();
    }
    folder.write(
        "maps.ron",
        r#"Scene(version: 1,
            materials: {"a": (color_map: "large.png", normal_map: "large.png"), "b": (color_map: "small.png")},
            entities: [(shape: Plane(size: (1, 1)), material: "a"), (shape: Disc(radius: 1), material: "b")])"#,
    );
    folder
}

const NAMES: [&str; 3] = ["texture.0 large.png", "texture.1 large.png", "texture.2 small.png"];

#[test]
fn past_the_budget_the_largest_textures_become_their_own_mips() {
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0).sized(32, 18)), &mut open_plain(&folder().path("maps.ron")));
    for (mib, side) in [(0, 1024), (11, 1024), (10, 512), (2, 256)] {
        lab.render(scene.with("textures.mib", mib));
        let sides = NAMES.map(|name| lab.renderer.read_image(name).unwrap().width);
        assert_eq!(sides, [side, side, 64], "in {mib} MiB");
    }
    let mean = |texel: UVec2, decode: fn([u8; 3]) -> DVec3| {
        let under = (0..16).map(|index| stripes(4 * texel.x + index % 4, 4 * texel.y + index / 4));
        Some(under.map(|[red, green, blue, _]| decode([red, green, blue])).sum::<DVec3>() / 16.0)
    };
    lab.image(NAMES[0]).assert_matches(Tolerance::absolute(0.005), |texel| mean(texel, linear_from_srgb));
    let as_data = |bytes: [u8; 3]| DVec3::from(bytes.map(f64::from)) / 255.0;
    lab.image(NAMES[1]).assert_matches(Tolerance::absolute(0.003), |texel| mean(texel, as_data));
}

#[test]
fn one_warning_says_what_was_dropped() {
    let (folder, args) = (folder(), "maps.ron --plain --headless --size 32x18 --frames 3 --set textures.mib");
    let warnings = folder.warnings(&format!("{args}=2"));
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    assert!(warnings.contains("need 11 MiB and have 2, so 2 of them drop their mips of over 256 texels"), "{warnings}");
    assert_eq!(folder.warnings(&format!("{args}=0")), "");
}

#[test]
fn a_second_renderer_gets_the_same_texels_when_the_files_are_gone() {
    let folder = folder();
    folder.write("a.mtl", "newmtl a\nmap_Kd large.png\n");
    folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    let scenes: [Scene; 2] = ["maps.ron", "a.obj"].map(|name| open_plain(&folder.path(name)));
    drop(folder);
    for mut scene in scenes {
        for _ in 0..2 {
            let lab = &mut Lab::new(Camera::front(3.0).sized(32, 18));
            lab.render(&mut scene);
            lab.image(NAMES[0]).assert_matches(Tolerance::absolute(0.003), |texel| {
                let [red, green, blue, _] = stripes(texel.x, texel.y);
                Some(linear_from_srgb([red, green, blue]))
            });
        }
    }
}
