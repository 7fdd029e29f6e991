//! Decals, against rays that are cast at what they lie on.

use ashlight::Scene;
use glam::{DQuat, DVec2, DVec3, DVec4, Vec3Swizzles, dvec3};

use crate::support::brdf::Material;
use crate::support::{Camera, Hit, Lab, Map, Solids, Tolerance, With, ron, scene, sun};

const MIDDLE: DVec3 = dvec3(0.1, 0.2, 0.0);
const SIZE: DVec3 = dvec3(2.4, 1.4, 1.6);
const TO_SUN: DVec3 = dvec3(-0.36, 0.8, -0.48);

/// A floor, a step, a ball, and a post that rises out of the decal's box.
fn ground() -> Solids {
    Solids::default()
        .cuboid([0.0, -0.1, 0.0], [8.0, 0.2, 8.0], 0.0)
        .cuboid([-1.0, 0.15, 0.0], [1.2, 0.3, 3.0], 0.0)
        .ball([0.6, 0.0, 0.0], 0.5)
        .cuboid([-0.1, 0.55, -0.4], [0.3, 1.1, 0.3], 0.0)
}

fn set_up(receiver: &str, decal: &str, degrees: f64) -> Scene {
    let (ground, sun) = (ground().entities(r#"material: "ground""#), sun(TO_SUN, 3.0));
    scene(&format!(
        r#"materials: {{"ground": (color: (0, 0, 1), roughness: 0.8, {receiver}), "it": ({decal})}}, entities: [
            {ground}, {sun}, (decal: {}, position: {}, rotation: (0, {degrees}, 0), material: "it")
        ]"#,
        ron(SIZE),
        ron(MIDDLE)
    ))
}

/// The UV in the decal, or `Some(None)` where it must leave no trace. `None` where it fades.
fn decal_at(hit: Hit, degrees: f64) -> Option<Option<DVec2>> {
    let inside = DQuat::from_rotation_y(-degrees.to_radians()) * (hit.point - MIDDLE) / SIZE;
    if inside.abs().max_element() > 0.502 || hit.normal.y < 0.01 {
        return Some(None);
    }
    (inside.abs().cmplt(dvec3(0.48, 0.4, 0.48)).all() && hit.normal.y > 0.3).then_some(Some(inside.xz() + 0.5))
}

fn lab() -> Lab {
    Lab::new(Camera::new([0.8, 2.4, 2.4], DVec3::ZERO))
}

#[test]
fn only_what_is_inside_the_box_changes_and_the_picture_follows_steps_and_curves() {
    let map = Map::new(32, |uv| DVec4::new(0.2 + 0.7 * uv.x, 0.2 + 0.7 * uv.y, 0.0, 1.0));
    let (lab, ground) = (&mut lab().in_full_detail(), ground());
    let from_inside = Camera { fov_degrees: 80.0, ..Camera::new([0.1, 0.8, 0.6], [-0.1, 0.0, -0.2]) };
    for (camera, alpha) in [(lab.camera, 1.0), (lab.camera, 0.4), (from_inside, 1.0)] {
        lab.camera = camera;
        let image = lab.render(set_up("", &format!("color_map: {map}, alpha: {alpha}"), 20.0).with("view", "albedo"));
        let decal_at = |pixel| decal_at(ground.seen(&camera, pixel)??, 20.0);
        image.assert_matches(Tolerance::EXACT, |pixel| decal_at(pixel)?.is_none().then_some(DVec3::Z));
        image.assert_matches(Tolerance::absolute(0.012), |pixel| {
            // At a grazing angle, a pixel spans much of the map.
            ground.seen(&camera, pixel)?.filter(|hit| hit.normal.dot(camera.ray(pixel)) < -0.3)?;
            Some(DVec3::Z.lerp(map.color(decal_at(pixel)??), alpha))
        });
    }
}

#[test]
fn a_decal_is_lit_with_its_own_colour_roughness_and_normals() {
    let (lab, ground, normals) = (&mut lab(), ground(), Map::normal(dvec3(0.2, -0.15, 1.0), |_| 1.0));
    let paint = Material::default();
    // The second receiver is shaded in the forward pass, and keeps its own index.
    for ior in [1.5, 1.8] {
        let decal = format!("{}, normal_map: {normals}", paint.fields());
        lab.render(&mut set_up(&format!("ior: {ior}"), &decal, 0.0)).assert_matches(
            Tolerance::relative(0.02),
            |pixel| {
                let hit = ground.seen(&lab.camera, pixel)?.filter(|hit| hit.normal.y == 1.0)?;
                let (material, normal) = match decal_at(hit, 0.0)? {
                    Some(_) => (paint, normals.normal_on_floor()),
                    None => (Material { color: DVec3::Z, roughness: 0.8, ..paint }, DVec3::Y),
                };
                Some(3.0 * Material { ior, ..material }.radiance(normal, TO_SUN, -lab.camera.ray(pixel)))
            },
        );
    }
}

#[test]
fn a_decal_leaves_metalness_as_it_was() {
    let (lab, ground, paint) = (&mut lab(), ground(), Material::default());
    let decal = Material { metallic: 1.0, ..paint }.fields();
    lab.render(&mut set_up("", &decal, 0.0)).assert_matches(Tolerance::relative(0.02), |pixel| {
        decal_at(ground.seen(&lab.camera, pixel)?.filter(|hit| hit.normal.y == 1.0)?, 0.0)??;
        Some(3.0 * paint.radiance(DVec3::Y, TO_SUN, -lab.camera.ray(pixel)))
    });
}

#[test]
fn a_thousand_decals_are_one_draw() {
    let lab = &mut Lab::new(Camera::new([0.0, 32.0, 0.1], DVec3::ZERO).sized(320, 180));
    let mut render = |decals: &str| {
        let entities = format!("entities: [(shape: Plane(size: (60, 40))), {decals}]");
        let mut scene = scene(&format!(r#"materials: {{"it": (color: (1, 0, 0))}}, {entities}"#));
        // A first frame also fills tables.
        lab.render(scene.with("view", "albedo"));
        (lab.render(&mut scene), lab.stats().draw_calls)
    };
    let (_, without) = render("");
    let (image, with) =
        render(r#"(decal: (0.5, 1, 0.5), material: "it", copies: Grid(count: (40, 1, 25), step: (1, 0, 1)))"#);
    assert_eq!(with, without + 1);
    for index in 0..1000 {
        let middle = dvec3(f64::from(index % 40) - 19.5, 0.0, f64::from(index / 40) - 12.0);
        assert_eq!(image.at(lab.camera.project(middle).as_uvec2()), DVec3::X, "at {middle}");
    }
}

#[test]
fn a_relief_elsewhere_does_not_change_a_decal() {
    let lab = &mut Lab::new(Camera::new([0.0, 2.0, 3.0], [0.0, 0.0, 0.0]));
    let [alone, with_relief] = ["", r#"(shape: Plane(size: (1, 1)), position: (0, 0, 9), material: "relief")"#].map(|more| {
        lab.render(&mut scene(&format!(
            r#"materials: {{"it": (pattern: Emblem()), "relief": (pattern: Cobbles(), height: (depth: 0.05, mode: Relief))}},
            entities: [(shape: Plane(size: (4, 4))), (decal: (2, 0.2, 2), material: "it"), {}, {more}]"#,
            sun(TO_SUN, 3.0)
        )))
    });
    with_relief.assert_same(&alone, Tolerance { relative: 0.002, absolute: 0.001 });
}
