//! What each camera and screen effect adds to a frame.

use ashlight::Scene;

use crate::frames::Player;
use crate::rivals::{SIZE, frame_ms};

const EFFECTS: [&[(&str, &str)]; 8] = [
    &[("exposure", "auto")],
    &[("exposure.dazzle", "1"), ("exposure", "auto")],
    &[("bloom.mode", "physical")],
    &[("bloom.mode", "omni")],
    &[("dof.enabled", "true")],
    &[("bad_tv.strength", "0.6")],
    &[("tiles.size", "12")],
    &[("shake.degrees", "1")],
];

pub fn compare() {
    let player = |settings: &[(&str, &str)]| {
        let mut scene = Scene::builtin("depth-of-field").unwrap();
        let none = [("quality", "fast"), ("dof.enabled", "false"), ("bloom.mode", "off"), ("aa", "off")];
        none.iter().chain(settings).for_each(|(key, value)| scene.set(key, value).unwrap());
        Player::new(scene, SIZE)
    };
    println!("effect                    frame ms  x the frame without");
    let mut without = player(&[]);
    for settings in EFFECTS {
        let [base, frame] = frame_ms([&mut without, &mut player(settings)]);
        println!("{:<24}{frame:>10.0}{:>21.2}", format!("{}={}", settings[0].0, settings[0].1), frame / base);
    }
    println!();
}
