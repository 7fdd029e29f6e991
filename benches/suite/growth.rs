//! How time and memory grow with lights, instances, materials, triangles, particles and pixels.

use crate::frames::Player;
use crate::rivals::{SIZE, frame_ms, player};
use crate::terrain::Terrain;

const VIEW: &str = r#"settings: {"environment": "none", "aa": "off", "shadows.technique": "off"},
    camera: (eye: (0, 14, 26), target: (0, 0, 0))"#;
const FLOOR: &str = "(shape: Plane(size: (40, 40)))";
const SUN: &str = "(position: (-6, 5, 2), look_at: (0, 0, 0), light: Directional(lux: 3))";

pub fn compare() {
    println!("what            count  frame ms  growth  CPU ms  upload KiB  GPU MiB  growth");
    grow("lights", 100, |count| set_up(&format!("{FLOOR}, {}", lights(count)), SIZE));
    grow("casting", 10, |count| {
        let boxes = "(shape: Box(size: (0.2, 0.6, 0.2)), copies: Scatter(count: 2000, radius: (0, 18), seed: 1))";
        let settings = r#""shadows.technique": "pcf", "shadows.cache": false"#;
        let view = VIEW.replace(r#""shadows.technique": "off""#, settings);
        let lamps = lights(count).replace("range: 1", "range: 1, shadows: true");
        player(&format!("{view}, entities: [{FLOOR}, {boxes}, {lamps}]"), SIZE)
    });
    grow("materials", 1000, |count| {
        let (side, shade) = (f64::from(count).sqrt().ceil(), |part| f64::from(part) / f64::from(count));
        let material = |part| format!(r#""{part}": (color: ({}, 0.5, 0.3)),"#, shade(part));
        let entity = |part| {
            let [x, z] = [f64::from(part) % side, (f64::from(part) / side).floor()].map(|it| 24.0 * it / side - 12.0);
            format!(r#"(shape: Box(size: (0.05, 0.05, 0.05)), material: "{part}", position: ({x}, 0, {z})),"#)
        };
        let (materials, entities): (String, String) = (0..count).map(|part| (material(part), entity(part))).unzip();
        player(&format!("{VIEW}, materials: {{{materials}}}, entities: [{entities} {SUN}]"), SIZE)
    });
    grow("instances", 10_000, |count| {
        let copies = format!("copies: Scatter(count: {count}, radius: (0, 12), height: 4)");
        set_up(&format!("{SUN}, (shape: Box(size: (0.05, 0.05, 0.05)), {copies})"), SIZE)
    });
    grow("triangles", 100_000, |count| {
        // It is read before `set_up` returns.
        let terrain = Terrain::new(count);
        set_up(&format!("{SUN}, (model: File({:?}), scale: 20, position: (-10, 0, -10))", terrain.file.path()), SIZE)
    });
    grow("particles", 100_000, |count| {
        let emitter = format!("rate: {count}, lifetime: (1, 1), speed: (5, 12), spread: 60, intensity: 0.01");
        set_up(&format!("(emitter: ({emitter}, draw: Splats))"), SIZE)
    });
    grow("pixels", 320 * 180, |count| {
        let size = [16.0, 9.0].map(|side| (side * (f64::from(count) / 144.0).sqrt()).round() as u32);
        set_up(&format!("{FLOOR}, {}", lights(100)), size)
    });
    println!();
}

/// Their range stays, so ten times as many are ten times the work.
fn lights(count: u32) -> String {
    format!(
        "(position: (0, 0.5, 0), copies: Scatter(count: {count}, radius: (0, 18)), light: Point(candela: 0.1, range: 1))"
    )
}

fn set_up(entities: &str, size: [u32; 2]) -> Player {
    player(&format!("{VIEW}, entities: [{entities}]"), size)
}

/// Each growth is against the row before.
fn grow(what: &str, usual: u32, with: impl Fn(u32) -> Player) {
    let counts = [1, 10, 100].map(|factor| factor * usual);
    let mut players = counts.map(with);
    let times = frame_ms(players.each_mut());
    let stats = players.each_mut().map(|player| player.renderer.stats().unwrap());
    let memory = stats.each_ref().map(|stats| stats.gpu_memory_bytes as f64 / f64::from(1 << 20));
    for (row, count) in counts.into_iter().enumerate() {
        let [slower, larger] = [times, memory].map(|column| column[row] / column[row.saturating_sub(1)]);
        let (time, cpu, upload) = (times[row], stats[row].cpu_ms.median, stats[row].upload_bytes as f64 / 1024.0);
        println!(
            "{what:<11}{count:>10}{time:>10.0}{slower:>8.1}{cpu:>8.2}{upload:>12.1}{:>9.0}{larger:>8.1}",
            memory[row]
        );
    }
}
