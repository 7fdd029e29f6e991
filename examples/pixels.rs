//! Renders a scene to pixels: `cargo run --release --example pixels [FILE]`.

use ashlight::{Renderer, RendererOptions, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = match std::env::args_os().nth(1) {
        Some(path) => Scene::open(path)?,
        None => Scene::builtin("showcase")?,
    };
    scene.set("supersample", "2")?;

    let mut renderer = Renderer::new(&RendererOptions::default())?;
    let time = scene.best_time();
    renderer.render(&mut scene, time, [640, 360])?;

    let picture = renderer.picture()?;
    let bytes = picture.data.as_flattened();
    image::save_buffer("pixels.png", bytes, picture.width, picture.height, image::ColorType::Rgb8)?;
    println!("pixels.png took {:.0} ms", renderer.stats()?.frame_ms.median);
    Ok(())
}
