//! How the cost of particles grows with their number.

use crate::rivals::{SIZE, frame_ms, player};

const LIFETIME: f64 = 1.0;

pub fn compare_counts() {
    println!("draw       particles  frame ms  ns each  CPU ms  bytes each");
    for draw in ["Points", "Splats"] {
        let fountain = |count: f64| {
            let emitter = format!(
                "rate: {:?}, lifetime: ({LIFETIME}, {LIFETIME}), speed: (10, 50), spread: 60, intensity: 0.01, draw: {draw}",
                count / LIFETIME
            );
            let view =
                r#"settings: {"environment": "none", "aa": "off"}, camera: (eye: (0, 5, 20), target: (0, 5, 0))"#;
            player(&format!("{view}, entities: [(emitter: ({emitter}))]"), SIZE)
        };
        // What a frame with next to none costs is taken off.
        let mut few = fountain(100.0);
        for count in [1e5, 1e6, 1e7] {
            let mut many = fountain(count);
            let [base, frame] = frame_ms([&mut few, &mut many]);
            let [without, with] = [&mut few, &mut many].map(|player| player.renderer.stats().unwrap());
            let (each, cpu) = ((frame - base) * 1e6 / count, with.cpu_ms.median);
            let bytes = (with.gpu_memory_bytes - without.gpu_memory_bytes) as f64 / count;
            println!("{draw:<8}{count:>12}{frame:>10.0}{each:>9.0}{cpu:>8.2}{bytes:>12.1}");
        }
    }
    println!();
}
