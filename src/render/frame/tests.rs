//! What no scene can bring about on every driver.

use ash::vk::Format;
use half::f16;

use super::*;
use crate::graph::ImageDesc;
use crate::render::{Renderer, RendererOptions};

const SIDE: u32 = 64;
const MIDDLE_GREY: f32 = 0.22;

/// An even grey picture with one pixel of `broken`, through every effect that mixes pixels.
fn develop_with(broken: f16) -> Vec<[f32; 4]> {
    let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
    let text = r#"Scene(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)), settings: {
        "exposure": "auto", "bloom.mode": "physical", "bloom.strength": 0.5, "dof.enabled": true, "dof.focus": 1})"#;
    std::fs::write(&file, text).unwrap();
    let (scene, size) = (&mut Scene::open(&file).unwrap(), UVec2::splat(SIDE));
    let mut renderer = Renderer::new(&RendererOptions::default()).unwrap();
    renderer.render(scene, 0.0, size.into()).unwrap();

    let Renderer { graph, persistent: Persistent { placeholders, store, warnings, passes }, .. } = &mut renderer;
    graph.begin_frame().unwrap();
    let (placeholders, store) = (placeholders.as_ref().unwrap(), store.as_ref().unwrap());
    let view = &View::of_camera(graph, scene, size).unwrap();
    let frame = &Frame { scene, settings: scene.settings(), store, placeholders, view, warnings };
    let mut texels = vec![[f16::from_f32(0.5); 4]; (SIDE * SIDE) as usize];
    texels[(SIDE * 30 + 30) as usize] = [broken; 4];
    let hdr = graph.persistent_image("broken", ImageDesc::texture(size, Format::R16G16B16A16_SFLOAT)).unwrap();
    graph.upload_image(&hdr, bytemuck::cast_slice(&texels)).unwrap();
    let rendered = Rendered { hdr, ..passes.render_view(graph, frame).unwrap() };
    let linear = passes.post_process(graph, frame, &rendered).unwrap().linear(graph).unwrap();
    graph.end_frame(None).unwrap();
    renderer.read_colors(&linear).unwrap().data
}

#[test]
fn one_broken_pixel_poisons_no_blur_and_no_exposure() {
    for broken in [f16::INFINITY, f16::NAN] {
        let pixels = develop_with(broken);
        assert!(pixels.as_flattened().iter().all(|value| value.is_finite()), "{broken}");
        // It counts as black, which dims its neighbours a little.
        let changed = pixels.iter().filter(|[red, ..]| (red / MIDDLE_GREY - 1.0).abs() > 0.01).count();
        assert!((1..200).contains(&changed), "{broken} changes {changed} pixels");
    }
}
