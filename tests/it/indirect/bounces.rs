//! Bounced light, against the path tracer, Mitsuba and closed forms.

use std::path::Path;

use ashlight::Scene;
use glam::{DVec3, dvec3};

use super::{KINDS, LAMP, inside, room_with, truth};
use crate::support::{Camera, Image, Lab, Tolerance, With, assert_near, block_error, scene, sun};

const BLOCK: &str = r#"(shape: Box(size: (0.8, 1.2, 0.8)), material: "wall", position: (-0.4, -0.9, -0.6))"#;

#[test]
fn a_lamp_in_a_room_lights_it_as_the_path_tracer_has_it_and_the_view_shows_the_bounce_alone() {
    let (lab, scene) = (&mut inside(), &mut room_with("", &format!("{LAMP}, {BLOCK}"), ""));
    // Under maps, `gi=rays` would also change the direct light, where they leak.
    scene.with("shadows.technique", "rays");
    let (truth, direct) = (truth(lab, scene), lab.render(scene.with("gi", "off")));
    assert!(block_error(&direct, &truth) > 0.4);
    for (gi, tolerance) in KINDS.into_iter().zip([0.15, 0.06]) {
        let whole = lab.render(scene.with("gi", gi).with("view", "final"));
        assert_near(block_error(&whole, &truth), 0.0, tolerance);
        let bounce = lab.render(scene.with("view", "indirect"));
        bounce.assert_matches(Tolerance { relative: 0.03, absolute: 0.002 }, |at| Some(whole.at(at) - direct.at(at)));
    }
}

#[test]
fn sun_and_sky_stay_out_of_a_sealed_room_on_open_land() {
    let land = r#"(shape: Box(size: (9, 2, 9)), material: "wall", position: (0, -2.49, 0))"#;
    let scene = &mut room_with("", &format!("{}, {land}, {BLOCK}", sun(dvec3(1.0, 2.0, 0.5), 3.0)), "");
    let lab = &mut inside();
    scene.with("environment", "sky").with("shadows.size", 2048).with("reflections", "rays");
    assert_near(lab.render(scene).mean().max_element(), 0.0, 0.002);
    assert!(lab.render(scene.with("gi", "off")).mean().max_element() > 0.1);
}

/// The slats stop all direct light, and only their own bounces bring it in.
#[test]
fn light_comes_through_a_blind_by_bouncing_from_slat_to_slat() {
    let blind = r#"(position: (0, 0, -1.5), copies: Grid(count: (1, 61, 1), step: (0, 0.05, 0)), children: [
        (shape: Box(size: (3, 0.002, 0.055)), material: "wall", rotation: (-35, 0, 0)),
    ])"#;
    let walls = r#"(shape: Box(size: (3, 0.1, 3)), material: "wall", copies: Grid(count: (1, 2, 1), step: (0, 3, 0))),
        (shape: Box(size: (0.1, 3, 3)), material: "wall", copies: Grid(count: (2, 1, 1), step: (3, 0, 0))),
        (shape: Box(size: (3, 3, 0.1)), material: "wall", position: (0, 0, 1.5))"#;
    let light = sun(dvec3(0.0, 0.6, -1.0), 10.0);
    let scene = &mut scene(&format!(
        r#"materials: {{"wall": (color: (0.7, 0.7, 0.7), specular: 0)}}, entities: [{blind}, {walls}, {light}]"#
    ));
    let lab = &mut Lab::new(Camera::new([0.0, 0.0, -1.0], [0.0, 0.0, 1.0]).sized(96, 54));
    let truth = truth(lab, scene.with("shadows.technique", "rays"));
    assert_near(lab.render(scene.with("gi", "rays")).mean().x / truth.mean().x, 1.0, 0.15);
}

/// Where the radiance is the same from all sides, whatever loses no light has that radiance too.
#[test]
fn blended_and_skinned_surfaces_particles_and_fog_get_the_bounce_too() {
    let materials = r#"materials: {
        "wall": (color: (0.5, 0.5, 0.5), specular: 0, emissive: (1, 1, 1), double_sided: true),
        "veil": (specular: 0, alpha: 0.9),
    }"#;
    let things = r#"(shape: Sphere(radius: 3), material: "wall"),
        (shape: Sphere(radius: 0.3), material: "veil", position: (-0.9, 0, 0)),
        (model: Figure(Robot()), position: (0, -0.5, 0), scale: 0.8),
        (position: (0.9, 0, 0), emitter: (
            bursts: (count: 3), warm: false, speed: (0, 0), gravity: (0, 0, 0), size: Metres(0.5),
            blend: Alpha, lit: true,
        ))"#;
    let scene = &mut scene(&format!("{materials}, entities: [{things}]"));
    let lab = &mut Lab::new(Camera::front(2.0).sized(96, 54));
    let unlit = lab.render_at(scene, 0.1);
    let albedo = lab.render_at(scene.with("view", "albedo"), 0.1);
    let [veil, belly, smoke] =
        [(-0.9, 0.0), (0.0, -0.1), (0.9, 0.0)].map(|(x, y)| lab.camera.project(dvec3(x, y, 0.0)));
    [veil, belly, smoke].into_iter().for_each(|it| assert_near(unlit.between(it).x, 0.0, 0.7));
    let lit = lab.render_at(scene.with("view", "final").with("gi", "probes"), 0.1);
    assert_near(lit.between(belly).x / albedo.between(belly).x, 2.0, 0.25);
    for fog in [0.0, 0.4] {
        let image = lab.render_at(scene.with("fog.density", fog).with("fog.albedo", 1), 0.1);
        image.assert_matches(Tolerance::absolute(0.25), |at| (at.x.abs_diff(48) > 10).then_some(DVec3::splat(2.0)));
    }
}

#[test]
fn ssao_leaves_alone_the_corners_that_rays_have_darkened() {
    let (lab, scene) = (&mut inside(), &mut room_with("", &format!("{LAMP}, {BLOCK}"), ""));
    let without = lab.render(scene);
    lab.render(scene.with("ssao.enabled", true)).assert_same(&without, Tolerance::absolute(0.0));
}

#[test]
#[ignore = "needs ASHLIGHT_ROOMS, and takes a minute"]
fn long_real_rooms_are_near_mitsubas_by_default() {
    let rooms = std::env::var_os("ASHLIGHT_ROOMS").expect("ASHLIGHT_ROOMS names no folder");
    for room in ["classroom", "staircase"].map(|name| Path::new(&rooms).join(name)) {
        let (mut scene, sky) = (Scene::open(room.join("matte.gltf")).unwrap(), room.join("sky.exr"));
        scene.with("environment", if sky.exists() { sky.to_str().unwrap() } else { "none" });
        scene.with("environment.intensity", 1).with("exposure", 1).with("sun", false);
        let ours = Lab::new(Camera::front(1.0).sized(320, 180)).render_own_view(&mut scene, 0.0);
        let truth = image::open(room.join("matte.exr")).unwrap().into_rgb32f();
        let truth = Image::read(truth.width(), truth.height(), truth.as_chunks::<3>().0);
        assert_near(block_error(&ours, &truth), 0.0, 0.1);
        assert_near(ours.mean().element_sum() / truth.mean().element_sum(), 1.0, 0.07);
    }
}

/// The fins hang under a roof that is far thinner than a texel of the map, and face the sun.
#[test]
fn the_sun_stays_off_what_hangs_just_under_a_thin_roof() {
    let scene = &mut scene(&format!(
        r#"materials: {{"wall": (color: (0.7, 0.7, 0.7), specular: 0)}}, entities: [
            (shape: Box(size: (8, 0.002, 8)), material: "wall", position: (0, 1, 0)),
            (shape: Box(size: (2, 0.06, 0.01)), material: "wall", position: (0, 0.969, 0),
             copies: Grid(count: (1, 1, 5), step: (0, 0, 0.2))), {}
        ]"#,
        sun(dvec3(0.2, 1.0, 0.6), 10.0)
    ));
    let lab = &mut Lab::new(Camera::new([0.0, 0.7, 1.0], [0.0, 1.0, 0.0]).sized(96, 54));
    scene.with("shadows.technique", "pcf").with("shadows.size", 128).with("shadows.cascades", 1);
    assert!(lab.render(scene).mean().x > 0.01, "maps alone let it through");
    assert_near(lab.render(scene.with("gi", "rays")).mean().x, 0.0, 0.001);
}
