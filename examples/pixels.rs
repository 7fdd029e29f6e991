//! Opens a file, and reads light and layers back from both renderers: `cargo run --release --example pixels [FILE]`.

use std::error::Error;
use std::path::Path;

use ashlight::{Renderer, RendererOptions, Scene};

fn main() -> Result<(), Box<dyn Error>> {
    let scene = match std::env::args_os().nth(1) {
        Some(path) => Scene::open(path)?,
        None => Scene::builtin("path-tracing")?,
    };
    println!("{}", run(scene, Path::new("."), [480, 270])?.join("\n"));
    Ok(())
}

/// Writes a picture from each renderer, and returns a line on what each has in its middle.
pub fn run(mut scene: Scene, folder: &Path, size: [u32; 2]) -> Result<Vec<String>, Box<dyn Error>> {
    let (mut renderer, mut lines) = (Renderer::new(&RendererOptions::default())?, Vec::new());
    let (time, middle) = (scene.best_time(), (size[1] / 2 * size[0] + size[0] / 2) as usize);
    renderer.draw_layers(true);
    scene.set("path.samples", "32")?;
    for kind in ["raster", "path"] {
        scene.set("renderer", kind)?;
        renderer.render(&mut scene, time, size)?;
        let (picture, path) = (renderer.picture()?, folder.join(format!("{kind}.png")));
        image::save_buffer(path, picture.data.as_flattened(), picture.width, picture.height, image::ColorType::Rgb8)?;

        let (layers, light) = (renderer.layers()?, renderer.radiance()?.data[middle]);
        let surface = layers.surfaces()[middle];
        let name = layers.object_name(surface.object).unwrap_or("the background");
        lines.push(format!("{kind}: {name}, {:.2} m away, gives {light:.2?}", surface.depth));
    }
    Ok(lines)
}
