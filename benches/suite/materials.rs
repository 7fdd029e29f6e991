//! What a material for each object costs, against one for all.

use crate::frames::Player;
use crate::rivals::{SIZE, frame_ms, player};

const SIDE: usize = 100;

pub fn compare() {
    let counts = [1, SIDE * SIDE];
    let mut players = counts.map(boxes);
    let times = frame_ms(players.each_mut());
    let stats = players.each_mut().map(|player| player.renderer.stats().unwrap());
    println!("materials  frame ms  CPU ms  CPU ratio  draws");
    for ((count, time), own) in counts.into_iter().zip(times).zip(&stats) {
        let (cpu, draws) = (own.cpu_ms.median, own.draw_calls);
        println!("{count:>9}{time:>10.0}{cpu:>8.2}{:>11.2}{draws:>7}", cpu / stats[0].cpu_ms.median);
    }
    println!();
}

/// Under a sun that moves, so that its shadow maps are drawn in every frame.
fn boxes(material_count: usize) -> Player {
    let material = |index| {
        let share = index as f32 / material_count as f32;
        format!(r#""{index}": (color: ({share}, 0.5, {}), roughness: {}),"#, 1.0 - share, 0.3 + 0.5 * share)
    };
    let entity = |index: usize| {
        let [x, z] = [index % SIDE, index / SIDE].map(|it| 0.4 * it as f32 - 20.0);
        format!(
            r#"(shape: Box(size: (0.3, 0.3, 0.3)), position: ({x}, 0, {z}), material: "{}"),"#,
            index % material_count
        )
    };
    let materials = String::from_iter((0..material_count).map(material));
    let entities = String::from_iter((0..SIDE * SIDE).map(entity));
    let sun = "(position: (-6, 5, 2), look_at: (0, 0, 0), motion: [Orbit(period: 20)], light: Directional(lux: 3))";
    let camera = "camera: (eye: (0, 14, 26), target: (0, 0, 0))";
    player(&format!("{camera}, materials: {{{materials}}}, entities: [{entities} {sun}]"), SIZE)
}
