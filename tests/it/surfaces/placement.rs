//! `Stamp` and `Cover`, which put entities on surfaces.

use glam::{DQuat, DVec3, dvec3};

use crate::support::{Camera, Lab, Tolerance, With, assert_near, ron, scene};

const RED: &str = r#"materials: {"red": (color: (1, 0, 0))}"#;

/// The places of the pixels that the albedo shows red.
fn red_points(lab: &mut Lab) -> Vec<DVec3> {
    let (albedo, positions) = (lab.image("gbuffer.albedo"), lab.positions());
    albedo.pixels().filter(|(_, color)| *color == DVec3::X).map(|(pixel, _)| positions.at(pixel)).collect()
}

#[test]
fn stamps_stand_on_the_surface_along_its_normal() {
    const LIFT: f64 = 0.1;
    let lab = &mut Lab::new(Camera::new([0.0, 3.0, 3.0], DVec3::ZERO));
    // The parent's stretch leans the slope's normal the other way than its points.
    let mut scene = scene(&format!(
        r#"{RED}, camera: (eye: {}, target: (0, 0, 0)),
        entities: [(stretch: (2, 1, 1), children: [(shape: Plane(size: (20, 20)), rotation: (0, 0, 40))])],
        actions: [(
            on: [Time(at: 1, every: 1, until: 6)],
            do: Stamp((shape: Disc(radius: 0.1), position: (0, {LIFT}, 0), material: "red")),
        )]"#,
        ron(lab.camera.eye)
    ));
    let normal = (DQuat::from_rotation_z(40_f64.to_radians()) * DVec3::Y / dvec3(2.0, 1.0, 1.0)).normalize();
    let counts = [0.0, 2.5, 20.0].map(|time| {
        lab.render_at(&mut scene, time);
        lab.stats().instances
    });
    assert_eq!(counts, [1, 3, 7]);
    let points = red_points(lab);
    assert!(points.len() > 80, "the stamps lie on each other, and cover {} pixels", points.len());
    for point in points {
        assert!((point.dot(normal) - LIFT).abs() < 1e-3, "{point} is {} above the slope", point.dot(normal));
    }
}

#[test]
fn a_stamped_decal_shows_on_a_wall() {
    let lab = &mut Lab::new(Camera::front(3.0));
    let mut scene = scene(&format!(
        r#"{RED}, camera: (eye: (0, 0, 3), target: (0, 0, 0)),
        entities: [(shape: Plane(size: (9, 9)), rotation: (90, 0, 0))],
        actions: [(on: [Time(at: 1)], do: Stamp((decal: (0.8, 0.05, 0.5), material: "red")))]"#
    ));
    lab.render_at(&mut scene, 2.0);
    let pixels_per_metre = lab.camera.focal_length() / 3.0;
    assert_near(red_points(lab).len() as f64 / pixels_per_metre.powi(2), 0.8 * 0.5, 0.03);
}

#[test]
fn cover_strews_upright_copies_evenly_over_what_faces_up() {
    const MIDDLE: DVec3 = dvec3(0.3, -2.0, 0.2);
    let camera = Camera { fov_degrees: 3.0, ..Camera::new(MIDDLE + dvec3(0.0, 80.0, 0.1), MIDDLE).sized(180, 180) };
    let lab = &mut Lab::new(camera);
    // Each copy holds a small level disc 0.2 m over its foot.
    let mut scene = scene(&format!(
        r#"{RED}, entities: [(position: {}, scale: 2, shape: Sphere(radius: 1, segments: 96), children: [(
            copies: Cover(count: 1000, seed: 3),
            children: [(shape: Disc(radius: 0.01, segments: 8), position: (0, 0.1, 0), material: "red")],
        )])]"#,
        ron(MIDDLE)
    ));
    let normals = lab.render(scene.with("view", "normal"));
    assert_eq!(lab.stats().instances, 1001);
    let albedo = lab.image("gbuffer.albedo");
    normals
        .assert_matches(Tolerance::HALF_FLOAT, |pixel| (albedo.at(pixel) == DVec3::X).then_some(dvec3(0.5, 1.0, 0.5)));
    let feet: Vec<_> = red_points(lab).iter().map(|point| (point - MIDDLE) / 2.0 - 0.1 * DVec3::Y).collect();
    for foot in &feet {
        assert!((foot.length() - 1.0).abs() < 0.012 && foot.y > 0.46, "{foot} is not on the cap");
    }
    // Slices of a sphere that are equally high have equal areas, and the cap reaches from 0.5 to 1.
    let mean = feet.iter().sum::<DVec3>() / feet.len() as f64;
    assert_near(mean.y, 0.75, 0.02);
    assert_near(mean.with_y(0.0).length(), 0.0, 0.06);
}
