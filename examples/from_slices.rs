//! Builds a scene from slices, and writes its picture: `cargo run --release --example from_slices`.

use std::error::Error;
use std::f32::consts::TAU;
use std::path::Path;

use ashlight::{Entity, Light, Material, Mesh, Renderer, RendererOptions, SceneBuilder};

/// Vertices along a side of the sheet.
const SIDE: u32 = 96;

fn main() -> Result<(), Box<dyn Error>> {
    run(Path::new("from_slices.png"), [640, 360])
}

pub fn run(output: &Path, size: [u32; 2]) -> Result<(), Box<dyn Error>> {
    // A sheet with ripples that spread from its middle.
    let uvs = Vec::from_iter((0..SIDE * SIDE).map(|it| [it % SIDE, it / SIDE].map(|it| it as f32 / (SIDE - 1) as f32)));
    let height = |x: f32, z: f32| 0.16 * (2.0 * TAU * x.hypot(z)).cos() * (-2.0 * x.hypot(z)).exp();
    let places = || uvs.iter().map(|[u, v]| (3.0 * u - 1.5, 3.0 * v - 1.5));
    let positions = Vec::from_iter(places().map(|(x, z)| [x, height(x, z), z]));
    let normal = |(x, z)| [height(x - 0.01, z) - height(x + 0.01, z), 0.02, height(x, z - 0.01) - height(x, z + 0.01)];
    let normals = Vec::from_iter(places().map(normal));
    let corners = (0..SIDE * (SIDE - 1)).filter(|it| it % SIDE < SIDE - 1);
    let indices = Vec::from_iter(corners.flat_map(|it| [it, it + SIDE, it + 1, it + 1, it + SIDE, it + SIDE + 1]));
    let tile = |it: u32| {
        if (it % 256 / 16 + it / 256 / 16).is_multiple_of(2) { [16, 70, 110, 255] } else { [230, 226, 212, 255] }
    };

    let mut builder = SceneBuilder::new();
    builder.mesh("ripples", Mesh::new(&positions, &indices).normals(&normals).uvs(&uvs))?;
    builder.texture("tiles", [256, 256], &Vec::from_iter((0..256 * 256).flat_map(tile)))?;
    builder.material("glaze", Material::new().color_map("tiles").roughness(0.2));
    builder.material("gold", Material::new().color([1.0, 0.72, 0.3]).metallic(1.0).roughness(0.25));
    builder.entity(Entity::new("sheet").mesh("ripples").material("glaze"));
    // Any field of a scene file can be given as it is written there.
    let drop = Entity::new("drop").field("shape", "Sphere(radius: 0.16)").material("gold");
    builder.entity(drop.position([0.0, 0.42, 0.0]));
    let sun = Light::directional(2.5).color([1.0, 0.9, 0.75]);
    builder.entity(Entity::new("sun").light(sun).position([-3.0, 2.5, 0.5]).look_at([0.0; 3]));
    builder.camera([0.9, 1.25, 1.5], [0.0, 0.12, 0.0], 36.0);
    let mut scene = builder.build()?;

    let mut renderer = Renderer::new(&RendererOptions::default())?;
    renderer.render(&mut scene, 0.0, size)?;
    let picture = renderer.picture()?;
    Ok(image::save_buffer(output, picture.data.as_flattened(), picture.width, picture.height, image::ColorType::Rgb8)?)
}
