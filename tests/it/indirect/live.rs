//! Bounced light from frame to frame.

use ashlight::Scene;
use glam::DVec3;

use super::{KINDS, LAMP, inside, room_with};
use crate::support::{Camera, FRAME, Image, Lab, Tolerance, With, assert_near, block_error};

const BALL: &str = r#"(shape: Sphere(radius: 0.4), material: "wall", position: (0, -1.08, -0.6)"#;

fn play(lab: &mut Lab, scene: &mut Scene, frames: std::ops::Range<u32>) -> Image {
    frames.map(|frame| lab.render_at(scene, f64::from(frame) * FRAME)).last().unwrap()
}

#[test]
fn a_light_that_leaves_loses_nine_tenths_of_its_bounce_in_thirty_frames() {
    // At its sixth frame it is carried out of the room, which is no cut.
    let lamp = LAMP.replace("shadows: true)", "shadows: true), shape: Sphere(radius: 0.01), casts_shadow: false");
    let shelf = "(shape: Box(size: (0.1, 0.1, 0.1)), position: (0, 1.55, 0))";
    let actions = r#"actions: [
        (on: [Time(at: 0)], do: Select("lamp")), (on: [Time(at: 0.1)], do: Drag(over: (0, 3, 0))),
    ]"#;
    for gi in KINDS {
        let (lab, scene) = (&mut inside(), &mut room_with("", &format!("{lamp}, {shelf}"), actions));
        let lit = play(lab, scene.with("gi", gi).with("settle", 0).with("aa", "taa"), 0..6).mean().x;
        assert!(play(lab, scene, 6..8).mean().x > 0.1 * lit, "the history was dropped");
        assert_near(play(lab, scene, 8..36).mean().x / lit, 0.0, 0.05);
    }
}

#[test]
fn a_still_view_comes_to_rest_near_the_settled_picture() {
    for gi in KINDS {
        let (lab, scene) = (&mut inside(), &mut room_with("", &format!("{LAMP}, {BALL})"), ""));
        let settled = lab.render(scene.with("gi", gi).with("aa", "taa"));
        let rested = play(lab, scene.with("settle", 0), 0..72);
        assert_near(block_error(&rested, &settled), 0.0, 0.04);
        play(lab, scene, 72..74).assert_same(&rested, Tolerance::absolute(0.0));
    }
}

#[test]
fn what_moves_leaves_no_trail_and_a_settled_frame_owes_nothing_to_those_before() {
    let moving = format!("{LAMP}, {BALL}, motion: [Sway(offset: (0.8, 0, 0), period: 3)])");
    let (lab, scene) = (&mut inside(), &mut room_with("", &moving, ""));
    let (start, end) = (lab.camera, 23);
    let at = |frame: u32| Camera { eye: start.eye - DVec3::X * 0.03 * f64::from(frame), ..start };
    lab.camera = at(end);
    let settled = play(lab, scene, end..end + 1);
    scene.with("settle", 0);
    let frames = Vec::from_iter((0..=end).map(|frame| {
        lab.camera = at(frame);
        play(lab, scene, frame..frame + 1)
    }));
    let errors = [0, end as usize].map(|frame| block_error(&frames[frame], &settled));
    assert!(errors[0] > 0.06 && errors[1] < 0.02, "{errors:?}");
    play(lab, scene.with("settle", "auto"), end..end + 1).assert_same(&settled, Tolerance::absolute(0.0));
}
