//! Moves a few of many instances between frames: `cargo run --release --example moving`.

use std::error::Error;
use std::path::Path;

use ashlight::{Entity, Light, Material, Renderer, RendererOptions, SceneBuilder, Transform};

/// Pillars along a side.
const SIDE: i32 = 41;

fn main() -> Result<(), Box<dyn Error>> {
    for (frame, bytes) in run(Path::new("."), [640, 360])?.into_iter().enumerate() {
        println!("moving-{frame}.png uploaded {bytes} bytes");
    }
    Ok(())
}

/// Returns the bytes that each frame has uploaded.
pub fn run(folder: &Path, size: [u32; 2]) -> Result<Vec<u64>, Box<dyn Error>> {
    let mut builder = SceneBuilder::new();
    builder.material("slate", Material::new().color([0.1, 0.14, 0.2]));
    builder.material("coral", Material::new().color([0.9, 0.2, 0.08]));
    let mut dancers = Vec::new();
    for [x, z] in (0..SIDE * SIDE).map(|it| [it % SIDE, it / SIDE].map(|it| (it - SIDE / 2) as f32)) {
        let dances = (3.0..5.0).contains(&x.hypot(z));
        let pillar =
            Entity::new("pillar").field("shape", "Box(size: (0.9, 4, 0.9), bevel: 0.06)").position([x, 0.0, z]);
        let object = builder.entity(pillar.material(if dances { "coral" } else { "slate" }));
        dancers.extend(dances.then_some((object, x, z)));
    }
    builder.entity(Entity::new("sun").light(Light::directional(3.0)).position([-3.0, 3.0, 1.0]).look_at([0.0; 3]));
    builder.camera([9.0, 13.0, 12.0], [0.0, 2.5, 0.0], 35.0);
    let mut scene = builder.build()?;
    scene.set("quality", "fast")?;

    let (mut renderer, mut uploads) = (Renderer::new(&RendererOptions::default())?, Vec::new());
    for frame in 0..6 {
        let time = f64::from(frame) / 6.0;
        for &(object, x, z) in &dancers {
            let rise = 1.3 + (2.0 * z.atan2(x) + 6.0 * time as f32).sin();
            scene.set_transform(object, Transform::at([x, rise, z]))?;
        }
        renderer.render(&mut scene, time, size)?;
        uploads.push(renderer.stats()?.upload_bytes);
        let (picture, path) = (renderer.picture()?, folder.join(format!("moving-{frame}.png")));
        image::save_buffer(path, picture.data.as_flattened(), picture.width, picture.height, image::ColorType::Rgb8)?;
    }
    Ok(uploads)
}
