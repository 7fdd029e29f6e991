//! What a fixed step costs on one core, as a share of the sixtieth of a second that it covers.

use ashlight::Scene;

use crate::frames::Player;

const STEP_MS: f64 = 1000.0 / 60.0;

const STEPS: u64 = 360;

/// A frame takes one step. Its CPU time also covers moving the entities, uploading them and recording.
pub fn compare() {
    println!("simulation       median ms   p95 ms   p95 / step (under 1)");
    for (name, file) in [("2,000 boxes", "boxes.ron"), ("64 x 64 cloth", "cloth.ron")] {
        let scene = Scene::open(format!("{}/benches/scenes/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut player = Player::new(scene, [64, 36]);
        player.renderer.reset_timings().unwrap();
        player.play(STEPS);
        let cpu = player.renderer.stats().unwrap().cpu_ms;
        println!("{name:<16}{:>10.2}{:>9.2}{:>23.2}", cpu.median, cpu.p95, cpu.p95 / STEP_MS);
    }
    println!();
}
