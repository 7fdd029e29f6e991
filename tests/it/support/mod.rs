//! Renders small scenes under validation, and works out on the CPU what they should show.

mod gltf;
mod image;
mod lamp;
mod map;
mod mask;
pub mod noise;
mod panorama;
mod pool;
#[allow(dead_code, reason = "some of it serves only `ashlight check`")]
#[path = "../../../src/cli/check/reference/mod.rs"]
mod reference;

use std::path::Path;
use std::sync::LazyLock;

use ashlight::{Pixels, Scene, Stats};
use bytemuck::Pod;
use glam::{DVec3, UVec2};

use crate::process::Folder;
pub use image::block_error;
pub use map::Map;
pub use panorama::Panorama;
use pool::PooledRenderer;
pub use reference::{
    COLORFUL, Camera, Gltf, Hit, Image, Lamp, Mask, Sea, Solids, Tolerance, area, arm, brdf, linear_from_srgb, moment,
    moments, pixels, random_boxes, ron, sheet, srgb_from_linear, sun,
};

/// A scene file's field with the material "matte", whose radiance is its illuminance over π.
pub const MATTE: &str = r#"materials: {"matte": (specular: 0)}"#;

/// A library's frame, in seconds.
pub const FRAME: f64 = 1.0 / 60.0;

pub const SHADOW_TECHNIQUES: [&str; 6] = ["hard", "pcf", "variance", "virtual", "volume", "rays"];

/// A renderer and a camera. Any validation error fails the test.
pub struct Lab {
    pub renderer: PooledRenderer,
    pub camera: Camera,
    is_in_full_detail: bool,
}

impl Lab {
    pub fn new(camera: Camera) -> Self {
        Self { renderer: PooledRenderer::take(), camera, is_in_full_detail: false }
    }

    /// With no pipelines from earlier tests.
    pub fn on_new_device(camera: Camera) -> Self {
        Self { renderer: PooledRenderer::new(), camera, is_in_full_detail: false }
    }

    /// For answers that hold to less than the pixel by which a level of detail may stray.
    pub fn in_full_detail(mut self) -> Self {
        self.is_in_full_detail = true;
        self
    }

    /// The radiance at time 0.
    pub fn render(&mut self, scene: &mut Scene) -> Image {
        self.render_at(scene, 0.0)
    }

    pub fn render_at(&mut self, scene: &mut Scene, time: f64) -> Image {
        let Camera { eye, target, fov_degrees, .. } = self.camera;
        scene.set_camera(eye.as_vec3().into(), target.as_vec3().into(), fov_degrees as f32).unwrap();
        self.render_own_view(scene, time)
    }

    /// Through the scene's camera, at the size of ours.
    pub fn render_own_view(&mut self, scene: &mut Scene, time: f64) -> Image {
        if self.is_in_full_detail {
            scene.with("lod.error", 0);
        }
        self.renderer.render(scene, time, self.camera.size.into()).unwrap();
        let radiance = read(self.renderer.radiance().unwrap());
        assert_eq!(self.stats().validation_errors, 0);
        assert!(radiance.pixels().all(|(_, color)| color.is_finite()), "the radiance holds a NaN or an infinity");
        radiance
    }

    /// `view=motion` at `time` has the vectors from `then` to `now`. Returns the longest, in pixels.
    #[track_caller]
    pub fn assert_moves(&mut self, scene: &mut Scene, time: f64, [then, now]: [&moment::Moment; 2]) -> f64 {
        let mut longest: f64 = 0.0;
        self.render_at(scene.with("view", "motion"), time).assert_matches(moment::TENTH_OF_A_PIXEL, |pixel| {
            now.motion_since(then, pixel).inspect(|it| longest = longest.max(it.length())).map(moment::shown_motion)
        });
        longest
    }

    /// The last frame as it is shown: sRGB, from 0 to 255.
    pub fn picture(&mut self) -> Image {
        read(self.renderer.picture().unwrap())
    }

    pub fn image(&mut self, name: &str) -> Image {
        read(self.renderer.read_image(name).unwrap())
    }

    /// Where in the world each pixel of the last depth buffer lies. The background is 0.
    pub fn positions(&mut self) -> Image {
        let depths = self.image("gbuffer.depth");
        self.camera.unproject(&depths)
    }

    pub fn buffer<T: Pod>(&mut self, name: &str) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.renderer.read_buffer(name).unwrap())
    }

    pub fn stats(&mut self) -> Stats {
        self.renderer.stats().unwrap()
    }

    /// Whether a pass of that name has run since the last `reset_timings`.
    pub fn has_run(&mut self, pass: &str) -> bool {
        self.stats().passes.iter().any(|it| it.name == pass)
    }
}

impl Drop for Lab {
    /// Covers whatever was read back after the last frame.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.stats().validation_errors, 0);
        }
    }
}

fn read<T: Copy + Into<f64>, const N: usize>(pixels: Pixels<[T; N]>) -> Image {
    Image::read(pixels.width, pixels.height, &pixels.data)
}

/// A scene file with these fields, and the plain settings.
pub fn scene(fields: &str) -> Scene {
    open_text("test.ron", &format!("Scene(version: 1, {fields})"))
}

/// A scene in which the material "it" has these fields.
pub fn scene_with(material: &str, entities: &str) -> Scene {
    scene(&format!(r#"materials: {{"it": ({material})}}, entities: [{entities}]"#))
}

fn open_text(name: &str, text: &str) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    open_plain(&path)
}

pub fn open_plain(path: &Path) -> Scene {
    let mut scene = Scene::open(path).unwrap();
    scene.set_plain();
    scene
}

/// Changes settings in a chain.
pub trait With {
    fn with(&mut self, key: &str, value: impl ToString) -> &mut Self;
}

impl With for Scene {
    fn with(&mut self, key: &str, value: impl ToString) -> &mut Self {
        self.set(key, &value.to_string()).unwrap();
        self
    }
}

/// Tests ask this where the two kinds of device have different right answers. CI runs them on both.
pub fn has_descriptor_indexing() -> bool {
    static REPORT: LazyLock<serde_json::Value> = LazyLock::new(|| Folder::new().json("check culling --json"));
    REPORT["device"]["abilities"]["descriptor indexing"].as_bool().unwrap()
}

/// The two triangles of each cell of a grid. `vertex` is given a node's column and row.
pub fn grid_triangles(cells: UVec2, vertex: impl Fn(UVec2) -> DVec3) -> Vec<[DVec3; 3]> {
    let halves = [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]];
    Vec::from_iter(pixels(cells).flat_map(|at| halves.map(|half| half.map(|step| vertex(at + UVec2::from(step))))))
}

/// By central differences.
pub fn gradient(function: impl Fn(DVec3) -> f64, at: DVec3) -> DVec3 {
    const STEP: f64 = 1e-5;
    DVec3::AXES.map(|axis| (function(at + STEP * axis) - function(at - STEP * axis)) / (2.0 * STEP)).into()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    println!("found {found}, expected {expected}");
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected} ± {tolerance}");
}

/// For real models whose light is not the subject: a driver takes seconds to compile rays for each set of materials.
pub fn without_rays(scene: &mut Scene) -> &mut Scene {
    scene.with("gi", "off").with("reflections", "environment")
}
