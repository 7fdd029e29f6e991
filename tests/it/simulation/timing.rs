//! What is shown at a time does not depend on the frames before it.

use ashlight::Scene;

use super::{FLOOR, poses, tiny_lab};
use crate::process::Folder;
use crate::support::{Camera, Lab, Tolerance, scene};

/// A heap that falls, a shot between two steps, a cloth on top and a walker: any difference would grow.
fn tumult() -> Scene {
    scene(&format!(
        "camera: (eye: (0, 1.6, 5), target: (0, 1, 0), path: [(eye: (1, 1.6, 0), target: (0, 1, -5))], period: 6),
        walk: (follows_path: true),
        entities: [
            (
                shape: Box(size: (0.4, 0.4, 0.4)), body: (), position: (0, 1.5, 0), rotation: (20, 30, 0),
                copies: Grid(count: (2, 3, 2), step: (0.7, 0.7, 0.7)),
            ),
            (position: (0, 3, 0), cloth: (size: (2, 2), nodes: (12, 12), wind: (1, 0, 0))),
            (position: (1, 3, 2), look_at: (0, 0, 0), light: Directional(lux: 3)),
            {FLOOR},
        ],
        actions: [
            (on: [Time(at: 0.21, every: 0.31)], do: Shoot(entity: (shape: Sphere(radius: 0.2), body: ()), speed: 15)),
        ]"
    ))
}

#[test]
fn thirty_and_144_frames_a_second_and_one_jump_give_the_same_result() {
    let lab = &mut Lab::new(Camera::front(1.0).sized(48, 27));
    let mut play = |scene: &mut Scene, fps: u32| {
        for frame in 0..fps {
            lab.renderer.render(scene, f64::from(frame) / f64::from(fps), [48, 27]).unwrap();
        }
        (poses::<16>(lab, scene, 1.005), lab.render_own_view(scene, 1.005))
    };
    let (expected, picture) = play(&mut tumult(), 0);
    // The second round starts by going back in time.
    let scene = &mut tumult();
    for fps in [30, 144] {
        let (found, shown) = play(scene, fps);
        assert_eq!(found, expected);
        shown.assert_same(&picture, Tolerance::EXACT);
    }
    assert_ne!(poses(&mut tiny_lab(), scene, 1.01), expected);
}

#[test]
fn the_time_flag_gives_the_picture_that_playing_gives() {
    let folder = Folder::new();
    for name in ["box-physics", "cloth"] {
        let render = |args: &str| folder.render(&format!("--scene {name} --size 64x36 --plain {args}"));
        let played = render("--time 0 --fps 4 --frames 9");
        assert!(render("--time 2") == played && render("--time 1.9") != played, "{name}");
    }
}
