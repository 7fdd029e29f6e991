//! Terrain from vertex texture fetch, against the texture that was read back.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use super::formulas::{Deformer, Moment, Vertex};
use crate::support::{Camera, Lab, Tolerance, With, scene_with};

/// A texel is 1/128 m. The patch has a vertex on each of those that it covers.
const HILLS: Deformer = Deformer::Terrain { size: 8.0, height: 1.0, resolution: 1025 };
const TEXEL: f64 = 1.0 / 128.0;

fn patch(segments: u32) -> Scene {
    let shape = format!("Grid(size: (1, 1), segments: {segments})");
    scene_with("", &format!("(shape: {shape}, position: (1, 0, -0.5), {})", HILLS.field()))
}

fn ground(moment: &Moment, near: DVec3) -> DVec3 {
    moment.moved(Vertex { position: near.with_y(0.0), normal: DVec3::Y, height: 0.0 })
}

fn lab() -> Lab {
    Lab::new(Camera::new([1.2, 1.7, 0.2], [1.0, 0.3, -0.5]))
}

#[test]
fn depth_and_normals_agree_with_the_height_texture_as_it_changes() {
    let (lab, mut scene) = (&mut lab(), patch(128));
    let [first, second] = [0.0, 2.0].map(|time| {
        let normals = lab.render_at(scene.with("view", "normal"), time);
        let (moment, positions) = (HILLS.at(time, lab), lab.positions());
        let point_at = |pixel| Some(positions.at(pixel)).filter(|&point| point != DVec3::ZERO);
        // A cell is two flat triangles, and the texture is bilinear.
        positions.assert_matches(Tolerance::absolute(1e-3), |pixel| Some(ground(&moment, point_at(pixel)?)));
        // The finest octave has thirteen texels to a cell, of whose slope a difference misses a little.
        normals.assert_matches(Tolerance::absolute(0.02), |pixel| {
            let point = point_at(pixel)?;
            let [along_x, along_z] = [dvec3(TEXEL / 2.0, 0.0, 0.0), dvec3(0.0, 0.0, TEXEL / 2.0)]
                .map(|step| ground(&moment, point + step) - ground(&moment, point - step));
            Some(0.5 + 0.5 * along_z.cross(along_x).normalize())
        });
        moment.field.unwrap()
    });
    let heights = || first.pixels().map(|(_, texel)| texel.x);
    let (lowest, highest) = (heights().fold(1.0, f64::min), heights().fold(0.0, f64::max));
    assert!((0.0..0.2).contains(&lowest) && (0.6..=1.0).contains(&highest), "from {lowest} to {highest}");
    // A half float has 11 bits.
    assert!(heights().any(|height| height > 0.5 && (height * 65_536.0).fract() != 0.0));
    let changed = second.pixels().filter(|&(at, texel)| (texel.x - first.at(at).x).abs() > 0.01).count();
    assert!(changed > heights().count() / 2);
}

#[test]
fn a_frame_uploads_no_vertices() {
    let lab = &mut lab();
    let [few, many] = [2, 128].map(|segments| {
        let mut scene = patch(segments);
        for time in [0.0, 0.1] {
            lab.render_at(&mut scene, time);
        }
        lab.stats().upload_bytes
    });
    assert_eq!(few, many);
    assert!(many < 129 * 129, "{many} bytes is one for each vertex");
}
