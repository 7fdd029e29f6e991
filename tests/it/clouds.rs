//! Clouds cover the share of the sky that is asked for, move as the wind blows, and shade the sun.

use ashlight::Scene;
use glam::{DVec2, DVec3, IVec2, UVec2, dvec3};

use crate::support::{Camera, Image, Lab, Tolerance, With, assert_near, pixels, scene, sun};

/// High clouds are seen from nearly straight below, even at the edges of the view.
const BASE_METRES: f64 = 5000.0;
const SIZE: u32 = 96;

fn looking_up() -> Lab {
    Lab::new(Camera { fov_degrees: 40.0, ..Camera::new(DVec3::ZERO, [0.0, 1.0, -0.01]).sized(SIZE, SIZE) })
}

fn cumulus(fields: &str) -> Scene {
    let mut scene = scene(fields);
    scene.with("environment", "clouds").with("clouds.cirrus", 0).with("clouds.height", BASE_METRES);
    scene.with("clouds.half_resolution", false);
    scene
}

/// Of each pixel, in rows.
fn opacity(lab: &mut Lab, scene: &mut Scene, time: f64) -> Vec<f64> {
    lab.render_at(scene, time);
    lab.renderer.read_image("clouds").unwrap().data.iter().map(|texel| 1.0 - f64::from(texel[3])).collect()
}

#[test]
fn coverage_follows_its_setting() {
    let (lab, scene) = (&mut looking_up(), &mut cumulus(""));
    for (coverage, views, tolerance) in [(0.0, 1, 0.0), (0.25, 16, 0.07), (0.65, 16, 0.07), (1.0, 1, 0.0)] {
        scene.with("clouds.coverage", coverage).with("clouds.direction", 31);
        let sampled = (0..views).flat_map(|view| opacity(lab, scene.with("clouds.offset", 9000 * view), 0.0));
        let covered = sampled.filter(|&opacity| opacity > 0.5).count();
        assert_near(covered as f64 / f64::from(views * SIZE * SIZE), coverage, tolerance);
    }
}

/// The whole number of pixels by which `before` has to move to be most like `after`.
fn best_shift(before: &[f64], after: &[f64]) -> IVec2 {
    const REACH: u32 = 16;
    let at = |image: &[f64], pixel: UVec2| image[(pixel.y * SIZE + pixel.x) as usize];
    let error = |shift: &UVec2| -> f64 {
        let window = pixels(UVec2::splat(SIZE - 2 * REACH));
        window.map(|pixel| (at(before, pixel + REACH) - at(after, pixel + *shift)).abs()).sum()
    };
    let errors = pixels(UVec2::splat(2 * REACH + 1)).map(|shift| (error(&shift), shift));
    errors.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1.as_ivec2() - REACH as i32
}

#[test]
fn clouds_move_as_the_wind_blows() {
    let (lab, scene) = (&mut looking_up(), &mut cumulus(""));
    let before = opacity(lab, scene.with("clouds.coverage", 0.4), 0.0);
    for (speed, degrees, seconds) in [(20.0, 0.0, 25.0), (8.0, 120.0, 50.5), (0.0, 0.0, 30.0)] {
        let after = opacity(lab, scene.with("clouds.wind", speed).with("clouds.direction", degrees), seconds);
        let blown = DVec2::from_angle(f64::to_radians(degrees)) * speed * seconds;
        // A cloud is widest a little above its base.
        let outline = DVec3::Y * (BASE_METRES + 200.0);
        let expected = lab.camera.project(outline + dvec3(blown.x, 0.0, blown.y)) - lab.camera.project(outline);
        assert_near(best_shift(&before, &after).as_dvec2().distance(expected), 0.0, 1.0);
    }
}

#[test]
fn without_clouds_the_sky_is_the_clear_one_and_overcast_hides_the_sun() {
    let lab = &mut looking_up();
    let scene = &mut cumulus(&format!("entities: [{}]", sun(dvec3(0.0, 1.0, -0.1), 3.0)));
    let brightest = |image: Image| image.pixels().map(|(_, color)| color.x).fold(0.0, f64::max);
    let cloudless = lab.render(scene.with("clouds.coverage", 0));
    assert!(brightest(lab.render(scene.with("clouds.coverage", 1))) < 3.0);
    cloudless.assert_same(&lab.render(scene.with("environment", "sky")), Tolerance::HALF_FLOAT);
    assert!(brightest(cloudless) > 1000.0);
}

#[test]
fn a_mirror_shows_the_clouds_whatever_was_rendered_before() {
    let mirror = r#"materials: {"mirror": (metallic: 1, roughness: 0)},
        entities: [(shape: Plane(size: (90, 90)), material: "mirror")]"#;
    let (scene, above) = (&mut cumulus(mirror), DVec3::Y);
    scene.with("clouds.coverage", 0.4).with("clouds.wind", 100);
    let lab = &mut Lab::new(Camera::new(above, [0.0, 2.0, -0.5]).sized(64, 36));
    let sky = lab.render_at(scene, 20.0);
    lab.camera.target.y = 0.0;
    let mut error_at = |time| {
        let mirrored = lab.render_at(scene, time);
        let error = |(pixel, color): (UVec2, DVec3)| (color - sky.at(UVec2::new(pixel.x, 35 - pixel.y))).abs().x;
        mirrored.pixels().map(error).sum::<f64>() / sky.sum().x
    };
    let [earlier, on_time, _, again] = [0.0, 20.0, 40.0, 20.0].map(&mut error_at);
    // The cube is blurrier than the view.
    assert!(on_time < 0.2 && earlier > 0.5, "{on_time} at the same time, {earlier} at another");
    assert_eq!(on_time, again);
}
