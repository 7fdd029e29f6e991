//! The path tracer's light, against closed forms and against Mitsuba.

use std::f64::consts::PI;
use std::path::Path;

use ashlight::Scene;
use glam::{DVec2, DVec3, UVec2, dvec3};

use super::{KINDS, traced};
use crate::support::{
    Camera, Image, Lab, MATTE, Panorama, Tolerance, With, assert_near, block_error, pixels, ron, scene, scene_with, sun,
};

const FLOOR: &str = r#"(shape: Plane(size: (100, 100)), material: "matte")"#;

fn from_above() -> Lab {
    Lab::new(Camera::new([0.0, 1.5, 0.6], DVec3::ZERO).sized(32, 18))
}

#[track_caller]
fn assert_floor(lab: &Lab, image: &Image, relative: f64, illuminance: impl Fn(DVec3) -> f64) {
    let expected = Image::of(lab.camera.size, |pixel| {
        DVec3::splat(illuminance(lab.camera.on_plane(pixel, DVec3::Y).unwrap()) / PI)
    });
    image.assert_matches(Tolerance { relative, absolute: 0.0 }, |pixel| Some(expected.at(pixel)));
    assert_near(image.mean().x / expected.mean().x, 1.0, 0.01);
}

#[test]
fn direct_light_is_rasters() {
    let lights = format!(
        "{}, (position: (0.5, 1, 0), light: Point(candela: 1, range: 4)),
        (position: (-1, 2, 0), look_at: (0, 0, 0), light: Spot(candela: 5, cone: (5, 40)))",
        sun(dvec3(1.0, 1.0, -1.0), 1.0)
    );
    let layers =
        "color: (0.8, 0.4, 0.2), metallic: 0.3, clearcoat: 1, clearcoat_roughness: 0.4, sheen: (0.2, 0.2, 0.4)";
    let mut scene = scene_with(layers, &format!(r#"{lights}, (shape: Plane(size: (100, 100)), material: "it")"#));
    let mut lab = from_above();
    let raster = lab.render(scene.with("supersample", 2));
    lab.render(traced(&mut scene, 256, 0)).assert_same(&raster, Tolerance { relative: 0.02, absolute: 0.0 });
}

#[test]
fn a_thousand_lamps_converge_to_their_sum() {
    let lamps =
        "(position: (0, 0.4, 0), copies: Grid(count: (32, 1, 32), step: (0.5, 0, 0.5)), light: Point(candela: 0.1))";
    let mut lab = from_above();
    let image = lab.render(traced(&mut scene(&format!("{MATTE}, entities: [{lamps}, {FLOOR}]")), 64, 0));
    let places = Vec::from_iter(
        pixels(UVec2::splat(32)).map(|it| (it.as_dvec2() - 15.5) * 0.5).map(|it| dvec3(it.x, 0.4, it.y)),
    );
    assert_floor(&lab, &image, 0.1, |point| places.iter().map(|lamp| 0.1 * 0.4 / lamp.distance(point).powi(3)).sum());
}

#[test]
fn emissive_panels_give_their_form_factors_and_one_that_faces_away_gives_nothing() {
    let panel = |x: f64, size: f64, turn: f64| {
        format!(
            r#"(shape: Grid(size: (1, 1), segments: 3), stretch: ({size}, 1, 1), position: ({x}, 2, 0),
                rotation: ({turn}, 0, 0), material: "lamp")"#
        )
    };
    let panels = [panel(-2.0, 3.0, 180.0), panel(1.0, 0.5, 180.0), panel(3.0, 1.0, 0.0)].join(", ");
    let materials =
        r#"materials: {"matte": (specular: 0), "lamp": (color: (0, 0, 0), specular: 0, emissive: (5, 5, 5))}"#;
    let mut lab = from_above();
    let image = lab.render(traced(&mut scene(&format!("{materials}, entities: [{panels}, {FLOOR}]")), 128, 0));
    // Lambert's formula for a polygon.
    let from = |point: DVec3, x: f64, size: f64| {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
            .map(|[a, b]| (dvec3(x + a * size, 2.0, b) - point).normalize());
        let edge = |index: usize| {
            corners[index].angle_between(corners[(index + 1) % 4])
                * corners[index].cross(corners[(index + 1) % 4]).normalize().y
        };
        2.5 * (0..4).map(edge).sum::<f64>().abs()
    };
    assert_floor(&lab, &image, 0.1, |point| from(point, -2.0, 3.0) + from(point, 1.0, 0.5));
}

#[test]
fn a_sun_in_a_turned_panorama_converges_and_casts_its_shadow_the_right_way() {
    let (to_sun, reach) = (dvec3(0.6, 0.8, 0.0), 0.04f64);
    let radiance = |direction: DVec3| DVec3::splat(if direction.angle_between(to_sun) < reach { 2000.0 } else { 0.1 });
    // Of a level surface, summed over the panorama's own texels.
    let texel = |at: UVec2| {
        let DVec2 { x, y } = ((at.as_dvec2() + 0.5) / DVec2::new(256.0, 128.0) - 0.5) * DVec2::new(2.0 * PI, -PI);
        radiance(dvec3(x.cos() * y.cos(), y.sin(), x.sin() * y.cos())).x
            * y.sin().max(0.0)
            * y.cos()
            * (PI / 128.0).powi(2)
    };
    let (panorama, lux) = (Panorama::new(radiance), pixels(UVec2::new(256, 128)).map(texel).sum::<f64>());
    let mut lab = from_above();
    let mut open = scene(&format!("{MATTE}, entities: [{FLOOR}]"));
    let image = lab.render(traced(open.with("environment", &panorama).with("environment.rotation", 90), 64, 4));
    assert_floor(&lab, &image, 0.05, |_| lux);

    // Raster shows where the sun has turned to, and a far screen just there puts it out.
    let is_sun = |lab: &mut Lab, scene: &mut Scene, direction: DVec3| {
        let camera = std::mem::replace(&mut lab.camera, Camera::new(DVec3::Y, DVec3::Y + direction).sized(33, 33));
        let is_sun = lab.render(scene).middle().x > 1000.0;
        lab.camera = camera;
        is_sun
    };
    open.with("renderer", "raster");
    let turned =
        [0.6, -0.6].map(|z| dvec3(0.0, 0.8, z)).into_iter().find(|&it| is_sun(&mut lab, &mut open, it)).unwrap();
    let mut shaded =
        scene(&format!("{MATTE}, entities: [{FLOOR}, (shape: Sphere(radius: 8), position: {})]", ron(turned * 100.0)));
    let image = lab.render(traced(shaded.with("environment", &panorama).with("environment.rotation", 90), 64, 0));
    assert_near(image.mean().x, 0.1, 0.01);
}

#[test]
#[ignore = "takes a minute"]
fn long_a_sealed_room_is_black_and_an_open_floor_has_no_acne_at_any_scale_or_place() {
    for (size, center) in [(1e-3, DVec3::ZERO), (1.0, dvec3(3000.0, 500.0, -4000.0)), (1e4, DVec3::ZERO)] {
        let place = format!(r#"position: {}, scale: {size}, material: "it""#, ron(center));
        // Its walls have no thickness.
        let room = format!("(shape: Box(size: (4, 3, 4)), rotation: (20, 30, 10), {place})");
        let floor = format!("(shape: Grid(size: (60, 60), segments: 9), rotation: (0, 30, 25), {place})");
        let mut lab = Lab::new(Camera::new(center + size * dvec3(0.0, 1.0, 0.5), center).sized(32, 18));
        for kind in KINDS {
            let mut render = |entity: &str, bounces| {
                let mut scene = scene_with(
                    "specular: 0, double_sided: true",
                    &format!("{entity}, {}", sun(dvec3(0.0, 1.0, 1e-4), PI)),
                );
                let sky = if bounces == 0 { 0 } else { 1 };
                lab.render(traced(
                    scene.with("rays", kind).with("environment", "sky").with("environment.intensity", sky),
                    8,
                    bounces,
                ))
            };
            assert_eq!(render(&room, 16).sum(), DVec3::ZERO, "{kind} at {size}");
            let lit = DVec3::splat(25f64.to_radians().cos());
            render(&floor, 0).assert_matches(Tolerance::absolute(0.005), |_| Some(lit));
        }
    }
}

#[test]
fn a_millimetre_casts_its_shadow_on_ten_kilometres() {
    let entities = format!(
        r#"(shape: Plane(size: (10000, 10000)), material: "matte"), {},
        (shape: Plane(size: (0.001, 0.001)), position: (0.001, 0.001, 0))"#,
        sun(dvec3(1.0, 1.0, 0.0), PI * 2f64.sqrt())
    );
    let mut lab = Lab::new(Camera::new([0.0, 0.002, 0.0005], DVec3::ZERO).sized(32, 32));
    let image =
        lab.render(traced(&mut scene(&format!("{MATTE}, entities: [{entities}]")), 4, 0).with("rays", "compute"));
    image.assert_matches(Tolerance::absolute(0.01), |pixel| {
        let outside = (lab.camera.on_plane(pixel, DVec3::Y)?.abs().max_element() - 0.0005) / 0.0001;
        (outside.abs() > 1.0 && pixel.x < 28).then(|| DVec3::splat(f64::from(outside > 0.0)))
    });
}

#[test]
fn the_clamp_limits_bounced_light_alone() {
    let material = "color: (0.5, 0.5, 0.5), specular: 0, emissive: (4, 4, 4), double_sided: true";
    let mut scene = scene_with(material, r#"(shape: Sphere(radius: 3), material: "it")"#);
    let mut lab = from_above();
    assert_near(lab.render(traced(&mut scene, 16, 256)).mean().x, 8.0, 0.08);
    assert_near(lab.render(scene.with("path.clamp", 1e-4)).mean().x, 6.0, 0.06);
}

#[test]
#[ignore = "needs ASHLIGHT_ROOMS"]
fn long_real_rooms_are_as_mitsuba_has_them() {
    let rooms = std::env::var_os("ASHLIGHT_ROOMS").expect("ASHLIGHT_ROOMS names no folder");
    for room in ["classroom", "staircase"].map(|name| Path::new(&rooms).join(name)) {
        let (mut scene, sky) = (Scene::open(room.join("matte.gltf")).unwrap(), room.join("sky.exr"));
        scene.set_plain();
        scene
            .with("environment", if sky.exists() { sky.to_str().unwrap() } else { "none" })
            .with("environment.intensity", 1);
        let ours = Lab::new(Camera::front(1.0).sized(128, 72)).render_own_view(traced(&mut scene, 24, 256), 0.0);
        let truth = image::open(room.join("matte.exr")).unwrap().into_rgb32f();
        let truth = Image::read(truth.width(), truth.height(), truth.as_chunks::<3>().0);
        assert_near(block_error(&ours, &truth), 0.0, 0.04);
        assert_near(ours.mean().element_sum() / truth.mean().element_sum(), 1.0, 0.02);
    }
}
