//! The cube around a point light: its depths, and the colours of translucent casters.

use glam::{DVec3, dvec3};

use super::{FLOOR, shadow_view, yard_camera};
use crate::support::{Camera, Lab, Lamp, Mask, Solids, Tolerance, With, ron, scene};

/// A closed room, with a block before the middle of every face, seam and corner of a cube at the origin.
fn room() -> Solids {
    let walls = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let room = walls.fold(Solids::default(), |room, side| room.cuboid(4.0 * side, 8.0 - 7.8 * side.abs(), 0.0));
    let places =
        (0..27).filter_map(|at| (dvec3((at % 3).into(), (at / 3 % 3).into(), (at / 9).into()) - 1.0).try_normalize());
    places.fold(room, |room, direction| room.cuboid(1.2 * direction, DVec3::splat(0.3), 10.0))
}

#[test]
fn all_six_faces_and_their_seams_agree_with_shadow_rays() {
    let (lamp, lab) = (Lamp::Point(dvec3(0.01, 0.02, 0.0)), &mut Lab::new(Camera::front(1.0)));
    let mut scene = shadow_view(lamp, &room().entities(""));
    for side in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        // From outside the blocks, all of one wall and the edges of the next.
        let eye = 1.6 * side + dvec3(0.02, 0.0, 0.05);
        lab.camera = Camera { fov_degrees: 125.0, ..Camera::new(eye, 4.0 * side).sized(180, 180) };
        let mask = Mask::on_solids(&room(), &lab.camera, lamp).inset(3);
        for technique in ["hard", "pcf", "variance"] {
            println!("{side}, {technique}");
            mask.assert_shown_by(&lab.render(scene.with("shadows.technique", technique).with("shadows.cache", true)));
        }
    }
}

#[test]
fn a_translucent_ball_tints_what_is_behind_it_and_nothing_before_it() {
    let (lamp, color) = (Lamp::Point(dvec3(0.0, 3.0, 0.0)), dvec3(0.9, 0.5, 0.2));
    let ball = Solids::default().ball([0.0, 1.0, 0.0], 0.7);
    let shelf = Solids::default().cuboid([0.0, 1.9, 0.0], [1.2, 0.02, 0.8], 0.0);
    let entities = [lamp.entity(""), FLOOR.into(), ball.entities(r#"material: "it""#)].join(", ");
    let entities = format!("{entities}, {}", shelf.entities("casts_shadow: false"));
    let (lab, camera) = (&mut Lab::new(yard_camera()), yard_camera());
    let floor_at = |pixel| shelf.floor_at(&camera, pixel).and(ball.floor_at(&camera, pixel));
    let mask = Mask::of(camera.size, |pixel| lamp.reaches(&ball, floor_at(pixel)?, DVec3::Y)).inset(4);
    println!("{} pixels are tinted", mask.count(false));
    for (material, each_surface) in [("alpha: 0.6", DVec3::ONE.lerp(color, 0.6)), ("transmission: 0.8", 0.8 * color)] {
        let materials = format!(r#"materials: {{"it": (color: {}, {material})}}"#, ron(color));
        let mut scene = scene(&format!("{materials}, entities: [{entities}]"));
        scene.with("view", "shadow").with("shadows.size", 256).with("shadows.tint_size", 128);
        for technique in ["pcf", "volume"] {
            let image = lab.render(scene.with("shadows.technique", technique));
            // A ray crosses the ball's surface twice.
            let transmittance = each_surface * each_surface;
            image.assert_matches(Tolerance::ALBEDO, |pixel| {
                Some(transmittance.max(DVec3::splat(mask.at(pixel)?.into())))
            });
            image.assert_matches(Tolerance::HALF_FLOAT, |pixel| {
                shelf.seen(&camera, pixel)?.filter(|hit| hit.normal.y > 0.9).map(|_| DVec3::ONE)
            });
        }
    }
}
