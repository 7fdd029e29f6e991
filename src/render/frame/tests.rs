//! What no scene can bring about on every driver.

use ash::vk::Format;
use half::f16;

use super::*;
use crate::graph::ImageDesc;
use crate::render::{Renderer, RendererOptions};

const SIDE: u32 = 64;
const MIDDLE_GREY: f32 = 0.22;

/// An even grey image with one pixel of `broken`, through every effect that mixes pixels.
fn composite_with(broken: f16) -> Vec<[f32; 4]> {
    let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
    let text = r#"Scene(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)), settings: {
        "exposure": "auto", "bloom.mode": "physical", "bloom.strength": 0.5, "dof.enabled": true, "dof.focus": 1})"#;
    std::fs::write(&file, text).unwrap();
    let (scene, size) = (&mut Scene::open(&file).unwrap(), UVec2::splat(SIDE));
    let mut renderer = Renderer::new(&RendererOptions::default()).unwrap();
    renderer.render(scene, 0.0, size.into()).unwrap();

    let Renderer { graph, persistent, .. } = &mut renderer;
    graph.begin_frame().unwrap();
    let mut texels = vec![[f16::from_f32(0.5); 4]; (SIDE * SIDE) as usize];
    texels[(SIDE * 30 + 30) as usize] = [broken; 4];
    let hdr = graph.persistent_image("broken", ImageDesc::texture(size, Format::R16G16B16A16_SFLOAT)).unwrap();
    graph.upload_image(&hdr, bytemuck::cast_slice(&texels)).unwrap();
    let composite = |graph: &mut Graph, frame: &Frame, Passes { shared, raster, .. }: &mut Passes| {
        let rendered = Rendered { hdr, ..views::whole(graph, frame, shared, &mut raster.camera.shadows, None, None)? };
        let lens = raster.optics.depth_of_field.focus(graph, frame, &rendered.depth, 0.0)?.unwrap();
        let defocused = Some(lens.blur(graph, frame, &rendered)?);
        let exposed = optics::Exposed { rendered, metered: None, defocused, resolved: None };
        raster.optics.post_process(graph, frame, &mut shared.noise, exposed)?.compositor.linear(graph)
    };
    let linear = persistent.with_frame(graph, scene.settings(), size, composite).unwrap();
    graph.end_frame(None).unwrap();
    renderer.read_colors(&linear).unwrap().data
}

#[test]
fn one_broken_pixel_poisons_no_blur_and_no_exposure() {
    for broken in [f16::INFINITY, f16::NAN] {
        let pixels = composite_with(broken);
        assert!(pixels.as_flattened().iter().all(|value| value.is_finite()), "{broken}");
        // It counts as black, which dims its neighbours a little.
        let changed = pixels.iter().filter(|[red, ..]| (red / MIDDLE_GREY - 1.0).abs() > 0.01).count();
        assert!((1..200).contains(&changed), "{broken} changes {changed} pixels");
    }
}

#[test]
fn whichever_allocation_fails_there_is_a_message_and_the_next_frame_is_right() {
    let open = || Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/process/lively.ron")).unwrap();
    let mut renderer = Renderer::new(&RendererOptions { validate: true, ..Default::default() }).unwrap();
    let mut render_with = |allocations: u64, size| {
        renderer.graph.device().allocations_left.set(allocations);
        renderer.render(&mut open(), 1.0, size).and_then(|()| renderer.picture())
    };
    let (expected, mut allocations) = (render_with(u64::MAX, [48, 27]).unwrap(), 0);
    // Another scene at another size replaces nearly all that there is.
    while let Err(error) = render_with(allocations, [32, 18]) {
        assert!(error.to_string().contains("out of memory"), "{error}");
        assert!(render_with(u64::MAX, [48, 27]).unwrap() == expected, "after {allocations} allocations");
        allocations += 1;
    }
    assert!(allocations > 30, "only {allocations} allocations were made to fail");
    assert_eq!(renderer.stats().unwrap().validation_errors, 0);
}

#[test]
fn a_window_draws_the_full_mesh_until_its_levels_of_detail_come() {
    let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
    let text = "Scene(version: 1, camera: (eye: (0, 0, 9), target: (0, 0, 0)),
        entities: [(shape: Grid(size: (2, 2), segments: 240), rotation: (90, 0, 0))])";
    std::fs::write(&file, text).unwrap();
    let mut renderer = Renderer::new(&RendererOptions { validate: true, ..Default::default() }).unwrap();
    let mut triangles = |scene: &mut Scene, pace| {
        scene.set_plain();
        renderer.set_pace(pace);
        renderer.render(scene, 0.0, [32, 18]).unwrap();
        let stats = renderer.stats().unwrap();
        assert_eq!(stats.validation_errors, 0);
        stats.triangles
    };
    let ([waited_for, watched, written], full) = (&mut [(); 3].map(|()| Scene::open(&file).unwrap()), 2 * 240 * 240);
    let coarse = triangles(waited_for, Pace::Settled);
    assert!(coarse < full / 20, "{coarse}");
    assert_eq!(triangles(watched, Pace::Sketch), full);
    assert_eq!((0..100_000).map(|_| triangles(watched, Pace::Interactive)).find(|&it| it != full), Some(coarse));
    assert_eq!([Pace::Interactive, Pace::Settled].map(|pace| triangles(written, pace)), [full, coarse]);
}
