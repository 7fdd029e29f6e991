//! How the time from opening a scene file to a first tiny frame grows with its actions and materials.

use std::path::Path;
use std::time::Instant;

use ashlight::{Renderer, RendererOptions};

use crate::rivals::open;

const VIEW: &str = r#"settings: {"environment": "none", "aa": "off", "shadows.technique": "off"},
    camera: (eye: (0, 26, 1), target: (0, 0, 0))"#;
const FLOOR: &str = "(shape: Plane(size: (80, 80)))";
const SIZE: [u32; 2] = [32, 18];

/// In seconds. Every action has happened by then.
const END: u32 = 10_000;

pub fn compare() {
    let renderer = &mut Renderer::new(&RendererOptions::default()).unwrap();
    println!("what                  count        ms  growth");
    grow(renderer, "stamped decals", 1000, |count| stamps(count, "decal: (0.1, 0.1, 0.1)"));
    grow(renderer, "stamped boxes", 1000, |count| stamps(count, "shape: Box(size: (0.1, 0.1, 0.1))"));
    grow(renderer, "timed actions", 1000, |count| timeline(count, FLOOR, |_| r#"Set({"exposure": 2})"#.into()));
    grow(renderer, "selections", 1000, |count| {
        timeline(count, &named(count, "shape: Plane(size: (1, 1))"), |index| format!(r#"Select("{index}")"#))
    });
    grow(renderer, "clips played", 1000, |count| {
        let entities = named(count, &format!("model: File({:?})", animated_triangle()));
        timeline(count, &entities, |index| format!(r#"Play(clip: "none", entity: "{index}")"#))
    });
    grow(renderer, "different shapes", 100, |count| {
        format!("entities: [{}]", each(count, |index| format!("(shape: Plane(size: (1, {})))", 1 + index)))
    });
    let heights = Path::new(env!("CARGO_TARGET_TMPDIR")).join("heights.png");
    image::GrayImage::from_fn(1024, 1024, |x, y| [(x ^ y) as u8].into()).save(&heights).unwrap();
    grow(renderer, "one height map", 1, |count| {
        let materials = each(count, |index| format!(r#""{index}": (height: (depth: 0.1, map: {heights:?}))"#));
        let entities = each(count, |index| format!(r#"(shape: Plane(size: (1, 1)), material: "{index}")"#));
        format!("materials: {{{materials}}}, entities: [{entities}]")
    });
    grow(renderer, "unused patterns", 1, |count| {
        let materials = each(count, |index| format!(r#""{index}": (pattern: Bricks(seed: {index}))"#));
        format!("materials: {{{materials}}}, entities: [{FLOOR}]")
    });
    println!();
}

fn each(count: u32, item: impl Fn(u32) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",\n")
}

fn named(count: u32, fields: &str) -> String {
    each(count, |index| format!(r#"(name: "{index}", {fields})"#))
}

fn timeline(count: u32, entities: &str, effect: impl Fn(u32) -> String) -> String {
    let actions = each(count, |index| format!("(on: [Time(at: {})], do: {})", index % END, effect(index)));
    format!("entities: [{entities}], actions: [{actions}]")
}

fn stamps(count: u32, fields: &str) -> String {
    let period = f64::from(END) / f64::from(count);
    format!("entities: [{FLOOR}], actions: [(on: [Time(at: {period}, every: {period})], do: Stamp(({fields})))]")
}

/// The path of a glTF file with one triangle and one clip, whose times and positions share their numbers.
fn animated_triangle() -> std::path::PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let numbers = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
    std::fs::write(folder.join("triangle.bin"), bytemuck::cast_slice(&numbers)).unwrap();
    let accessor =
        |count, kind| serde_json::json!({"bufferView": 0, "componentType": 5126, "count": count, "type": kind});
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "triangle.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [accessor(3, "VEC3"), accessor(2, "SCALAR"), accessor(2, "VEC3")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
        "animations": [{
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    });
    let path = folder.join("triangle.gltf");
    std::fs::write(&path, gltf.to_string()).unwrap();
    path
}

/// The median of three. Each growth is against the row before.
fn grow(renderer: &mut Renderer, what: &str, usual: u32, fields_for: impl Fn(u32) -> String) {
    let mut before = None;
    for count in [1, 10, 100].map(|factor| factor * usual) {
        let fields = format!("{VIEW}, {}", fields_for(count));
        let mut times = [(); 3].map(|()| {
            let start = Instant::now();
            renderer.render(&mut open(&fields), END.into(), SIZE).unwrap();
            renderer.wait().unwrap();
            start.elapsed().as_secs_f64() * 1e3
        });
        times.sort_by(f64::total_cmp);
        let growth = times[1] / before.replace(times[1]).unwrap_or(times[1]);
        println!("{what:<18}{count:>9}{:>10.0}{growth:>8.1}", times[1]);
    }
}
