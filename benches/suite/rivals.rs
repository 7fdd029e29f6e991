//! Times several scenes against each other.

use std::path::Path;
use std::time::Instant;

use ashlight::Scene;

use crate::frames::Player;

pub const SIZE: [u32; 2] = [1280, 720];

/// Rivals take turns, so that a busy spell of the machine slows them alike.
pub const ROUNDS: usize = 7;

/// A scene file with these fields.
pub fn open(fields: &str) -> Scene {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rival.ron");
    std::fs::write(&path, format!("Scene(version: 1, {fields})")).unwrap();
    Scene::open(&path).unwrap()
}

pub fn player(fields: &str, size: [u32; 2]) -> Player {
    let mut player = Player::new(open(fields), size);
    player.renderer.reset_timings().unwrap();
    player
}

/// The median of each.
pub fn frame_ms<const N: usize>(mut players: [&mut Player; N]) -> [f64; N] {
    let rounds = [(); ROUNDS].map(|()| {
        players.each_mut().map(|player| {
            let start = Instant::now();
            player.play(1);
            start.elapsed().as_secs_f64() * 1e3
        })
    });
    std::array::from_fn(|index| {
        let mut times = rounds.map(|round| round[index]);
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}
