//! What a check works with: it renders small scenes, and says what it expects of them.

use std::fmt::Display;
use std::path::Path;

use glam::{DVec3, UVec2};

use super::reference::{Camera, Gltf, Image, Tolerance};
use super::report::{Comparison, Outcome};
use crate::error::{Error, Result};
use crate::render::{Pixels, Renderer};
use crate::scene::Scene;

/// A GPU may round towards zero when it stores or blends, filter with 8-bit weights, and approximate `exp` and `sin`.
const GPU_ROUNDING: f64 = 3.0;

pub struct Lab<'a> {
    pub renderer: &'a mut Renderer,
    outcome: &'a mut Outcome,
}

impl<'a> Lab<'a> {
    pub fn new(renderer: &'a mut Renderer, outcome: &'a mut Outcome) -> Self {
        Self { renderer, outcome }
    }

    /// Returns the radiance.
    pub fn render(&mut self, scene: &mut Scene, camera: Camera, time: f64) -> Result<Image> {
        scene.set_camera(camera.eye.as_vec3().into(), camera.target.as_vec3().into(), camera.fov_degrees as f32)?;
        self.renderer.render(scene, time, camera.size.into())?;
        self.radiance()
    }

    /// Of the last frame.
    pub fn radiance(&mut self) -> Result<Image> {
        let radiance = read(self.renderer.radiance()?);
        match radiance.pixels().filter(|(_, color)| !color.is_finite()).count() {
            0 => Ok(radiance),
            count => Err(Error::failure(format!("{count} pixels hold a NaN or an infinity"))),
        }
    }

    /// The last frame as it is shown: sRGB, from 0 to 255.
    pub fn picture(&mut self) -> Result<Image> {
        self.renderer.picture().map(read)
    }

    pub fn depths(&mut self) -> Result<Image> {
        self.renderer.read_image("gbuffer.depth").map(read)
    }

    /// For a tolerance that stands for rounding alone. It is a software driver's, and a GPU gets more.
    pub fn rounding(&self, Tolerance { relative, absolute }: Tolerance) -> Tolerance {
        let factor = if self.renderer.device_info().is_software() { 1.0 } else { GPU_ROUNDING };
        Tolerance { relative: factor * relative, absolute: factor * absolute }
    }

    /// `found` is of the last frame. `expected` leaves a pixel out by giving `None`.
    pub fn expect_image(
        &mut self,
        case: impl Display,
        found: &Image,
        tolerance: Tolerance,
        expected: impl FnMut(UVec2) -> Option<DVec3>,
    ) {
        let difference = found.compare(tolerance, expected);
        self.add(case, difference.worst, difference.summary, Some(difference.shares));
    }

    pub fn expect_near(&mut self, case: impl Display, found: f64, expected: f64, tolerance: f64) {
        let share = (found - expected).abs() / (tolerance + f64::MIN_POSITIVE);
        self.add(case, share, format!("found {found:.5}, expected {expected:.5} ± {tolerance:.5}"), None);
    }

    /// The last frame, for a check that has compared none.
    pub fn keep_picture(&mut self) {
        if self.outcome.picture.is_none() {
            self.outcome.picture = self.renderer.picture().ok();
        }
    }

    fn add(&mut self, case: impl Display, tolerance_used: f64, detail: String, errors: Option<Vec<Option<f64>>>) {
        if self.outcome.add(Comparison { case: case.to_string(), tolerance_used, detail }) {
            (self.outcome.picture, self.outcome.errors) = (self.renderer.picture().ok(), errors);
        }
    }
}

fn read<T: Copy + Into<f64>, const N: usize>(pixels: Pixels<[T; N]>) -> Image {
    Image::read(pixels.width, pixels.height, &pixels.data)
}

/// A scene file with these fields, under the plain settings and then those given.
pub fn scene(fields: &str, settings: &[(&str, &str)]) -> Result<Scene> {
    let mut scene = open("check.ron", &format!("Scene(version: 1, {fields})"))?;
    settings.iter().try_for_each(|(key, value)| scene.set(key, value)).map(|()| scene)
}

/// Under the plain settings.
pub fn model(gltf: &Gltf) -> Result<Scene> {
    open("check.gltf", &gltf.text())
}

/// For files that a check writes and opens.
pub fn scratch_folder() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|error| Error::in_file(&std::env::temp_dir(), error))
}

fn open(name: impl AsRef<Path>, text: &str) -> Result<Scene> {
    let folder = scratch_folder()?;
    let path = folder.path().join(name);
    std::fs::write(&path, text).map_err(|error| Error::in_file(&path, error))?;
    let mut scene = Scene::open(&path)?;
    scene.set_plain();
    Ok(scene)
}
