//! The cube around a point light.

use glam::{DVec3, dvec3};

use super::shadow_view;
use crate::support::{Camera, Lab, Lamp, Mask, Solids, With, scene};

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
fn a_closed_box_keeps_in_a_lamp_inside_it_and_shades_one_above_it() {
    let lab = &mut Lab::new(Camera::new([0.0, 1.0, 5.0], [0.0; 3]).sized(80, 45));
    for (height, lit) in [(2.0, 0.0..0.001), (4.0, 0.3..0.9)] {
        let lamp = format!("(position: (0, {height}, 0), light: Point(candela: 9, shadows: true))");
        let fields = format!(
            "entities: [(shape: Plane(size: (6, 6))), (shape: Box(size: (1, 1, 1)), position: (0, 2, 0)), {lamp}]"
        );
        let all = lab.render(&mut scene(&fields)).sum().x;
        let share = lab.render(scene(&fields).with("shadows.technique", "pcf").with("shadows.size", 256)).sum().x / all;
        assert!(lit.contains(&share), "{share} of the light from a height of {height}");
    }
}
